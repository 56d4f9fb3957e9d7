#include <algorithm>

#include "core/indices.hpp"
#include "regwire/methods/identifiability.hpp"

namespace regwire {
namespace {

/// A set of TFs that stays compliant and within the limits of its `SelectionOptions`.
class CompliantSet {
 public:
  CompliantSet(const SparseMatrix& network, const Identifiability& identifiability,
               const SelectionOptions& options)
      : identifiability_(identifiability),
        options_(options),
        is_member_(network.cols()),
        regulator_counts_(network.rows()) {}

  /// Adds `tf` unless that would cause a violation, which is then returned.
  Diagnosis try_add_tf(int tf) {
    if (is_member_[tf]) return {};
    Diagnosis diagnosis = check_limits(tf);
    if (diagnosis.is_identifiable()) diagnosis = identifiability_.find_conflict(is_member_, tf);
    if (diagnosis.is_identifiable()) add_tf(tf);
    return diagnosis;
  }

  [[nodiscard]] Diagnosis check_limits(int tf) const {
    using enum IdentifiabilityViolation;
    const std::vector<int>& targets = identifiability_.get_targets(tf);
    if (targets.empty()) return {no_targets, {}};
    if (std::ssize(members_) >= options_.max_tf_count) return {too_few_samples, {}};
    const auto is_full = [&](int gene) {
      return regulator_counts_[gene] >= options_.max_regulator_count;
    };
    return {std::ranges::any_of(targets, is_full) ? too_many_regulators : none, {}};
  }

  void add_tf(int tf) {
    is_member_[tf] = true;
    members_.insert(std::ranges::lower_bound(members_, tf), tf);
    for (const int gene : identifiability_.get_targets(tf)) ++regulator_counts_[gene];
  }

  [[nodiscard]] const std::vector<int>& members() const { return members_; }

 private:
  const Identifiability& identifiability_;
  const SelectionOptions& options_;
  std::vector<bool> is_member_;
  std::vector<int> members_;
  std::vector<int> regulator_counts_;
};

std::vector<int> sort_tfs_by_priority(const Identifiability& identifiability, Index tf_count,
                                      const std::vector<int>& preferred_tfs) {
  std::vector<int> order = make_index_range(tf_count);
  std::ranges::stable_sort(order, {}, [&](int tf) {
    return std::pair(std::ranges::find(preferred_tfs, tf),
                     -std::ssize(identifiability.get_targets(tf)));
  });
  return order;
}

bool is_identified_by_zeros(const SparseMatrix& network, std::vector<int> tfs, int candidate,
                            const std::vector<FixedZero>& zeros, const RunContext& run) {
  tfs.insert(std::ranges::lower_bound(tfs, candidate), candidate);
  return Identifiability(extract_subnetwork(network, find_targets(network, tfs), tfs), run)
      .is_identifiable_with(select_zeros(zeros, tfs));
}

/// One greedy pass over the TFs that have no violation in `diagnoses` yet.
std::vector<int> select_tfs(const SparseMatrix& network, const SelectionOptions& options,
                            std::vector<Diagnosis>& diagnoses, const RunContext& run) {
  const Identifiability identifiability(network, run);
  CompliantSet selected(network, identifiability, options);
  std::vector<int> rejected_tfs;
  for (const int tf :
       sort_tfs_by_priority(identifiability, network.cols(), options.preferred_tfs)) {
    if (!diagnoses[tf].is_identifiable()) continue;
    run.throw_if_cancelled();
    diagnoses[tf] = selected.try_add_tf(tf);
    if (!diagnoses[tf].is_identifiable()) rejected_tfs.push_back(tf);
  }
  for (const int tf : rejected_tfs) {
    const auto is_relevant = [&](FixedZero zero) {
      return zero.tf == tf || std::ranges::contains(diagnoses[tf].related_tfs, zero.tf);
    };
    if (std::ranges::any_of(options.zeros, is_relevant) &&
        selected.check_limits(tf).is_identifiable() &&
        is_identified_by_zeros(network, selected.members(), tf, options.zeros, run)) {
      selected.add_tf(tf);
      diagnoses[tf] = {};
    }
  }
  return selected.members();
}

}  // namespace

CompliantNetwork reduce_network(const SparseMatrix& network, const SelectionOptions& options,
                                const RunContext& run) {
  CompliantNetwork reduced;
  reduced.diagnoses.resize(network.cols());
  const std::vector<int> all_tfs = make_index_range(network.cols());
  reduced.genes = find_targets(network);
  while (true) {
    reduced.tfs = select_tfs(extract_subnetwork(network, reduced.genes, all_tfs), options,
                             reduced.diagnoses, run);
    const auto removed_count = std::erase_if(reduced.genes, [&](int gene) {
      Index selected_count = 0;
      for (SparseMatrix::InnerIterator edge(network, gene); edge; ++edge) {
        selected_count += reduced.diagnoses[edge.col()].is_identifiable() ? 1 : 0;
      }
      return selected_count < (options.is_strict ? network.row(gene).nonZeros() : 1);
    });
    if (!options.is_strict || removed_count == 0) return reduced;
  }
}

std::vector<std::vector<int>> split_network(const SparseMatrix& network,
                                            const SelectionOptions& options, bool share_tfs,
                                            const RunContext& run) {
  const Identifiability identifiability(network, run);
  std::vector<int> order =
      sort_tfs_by_priority(identifiability, network.cols(), options.preferred_tfs);
  std::erase_if(order, [&](int tf) { return identifiability.get_targets(tf).empty(); });
  std::vector<CompliantSet> sets;
  for (const int tf : order) {
    run.throw_if_cancelled();
    auto set = sets.begin();
    while (set != sets.end() && !set->try_add_tf(tf).is_identifiable()) ++set;
    if (set == sets.end()) sets.emplace_back(network, identifiability, options).add_tf(tf);
  }
  std::vector<std::vector<int>> subnetwork_tfs(sets.size());
  run.parallel_for(std::ssize(sets), [&](Index index) {
    if (share_tfs) {
      for (const int tf : order) sets[index].try_add_tf(tf);
    }
    subnetwork_tfs[index] = sets[index].members();
  });
  return subnetwork_tfs;
}

}  // namespace regwire
