#include "regwire/methods/identifiability.hpp"

#include <algorithm>
#include <map>

#include "numeric/linear_algebra.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

constexpr int no_tf = -1;

/// A bipartite matching of TFs to targets, extended by one TF at a time.
class Matching {
 public:
  Matching(const std::vector<std::vector<int>>& targets, Index gene_count)
      : targets_(targets), matched_tf_(gene_count, no_tf), nodes_(targets.size()) {}

  void exclude_gene(int gene) { matched_tf_[gene] = excluded; }

  /// Searches breadth first for an augmenting path. If there is none, the visited TFs are appended
  /// to `unmatchable_tfs`. They stay marked, since no later path can pass through them.
  void add_tf(int tf, std::vector<int>& unmatchable_tfs) {
    queue_.assign(1, tf);
    nodes_[tf] = {.is_visited = true};
    for (std::size_t head = 0; head < queue_.size(); ++head) {
      const int current_tf = queue_[head];
      for (const int gene : targets_[current_tf]) {
        const int matched_tf = matched_tf_[gene];
        if (matched_tf == no_tf) return augment_path(current_tf, gene);
        if (matched_tf == excluded || nodes_[matched_tf].is_visited) continue;
        nodes_[matched_tf] = {.is_visited = true, .parent_tf = current_tf, .matched_gene = gene};
        queue_.push_back(matched_tf);
      }
    }
    unmatchable_tfs.insert(unmatchable_tfs.end(), queue_.begin(), queue_.end());
  }

 private:
  static constexpr int excluded = -2;

  struct SearchNode {
    bool is_visited = false;
    int parent_tf = no_tf;  ///< The TF from which the search reached `matched_gene`.
    int matched_gene = -1;
  };

  void augment_path(int tf, int gene) {
    while (tf != no_tf) {
      matched_tf_[gene] = tf;
      gene = nodes_[tf].matched_gene;
      tf = nodes_[tf].parent_tf;
    }
    for (const int visited_tf : queue_) nodes_[visited_tf].is_visited = false;
  }

  const std::vector<std::vector<int>>& targets_;
  std::vector<int> matched_tf_;
  std::vector<SearchNode> nodes_;
  std::vector<int> queue_;
};

}  // namespace

Identifiability::Identifiability(const SparseMatrix& network, const RunContext& run)
    : gene_count_(network.rows()),
      targets_(network.cols()),
      masked_tfs_(network.cols()),
      masking_tfs_(network.cols()) {
  for (int gene = 0; gene < network.rows(); ++gene) {
    for (SparseMatrix::InnerIterator edge(network, gene); edge; ++edge) {
      targets_[edge.col()].push_back(gene);
    }
  }
  std::vector<int> tfs;
  for (int tf = 0; tf < network.cols(); ++tf) {
    if (!targets_[tf].empty()) tfs.push_back(tf);
  }
  unmatchable_tfs_ = find_unmatchable_tfs(tfs, no_tf);
  run.parallel_for(std::ssize(tfs), [&](Index index) {
    masked_tfs_[tfs[index]] = find_unmatchable_tfs(tfs, tfs[index]);
  });
  for (const int tf : tfs) {
    for (const int masked_tf : masked_tfs_[tf]) masking_tfs_[masked_tf].push_back(tf);
  }
  for (int tf = 0; tf < network.cols(); ++tf) diagnoses_.push_back(diagnose_tf(tf));
}

std::vector<int> Identifiability::find_unmatchable_tfs(const std::vector<int>& tfs,
                                                       int removed_tf) const {
  Matching matching(targets_, gene_count_);
  if (removed_tf != no_tf) {
    for (const int gene : targets_[removed_tf]) matching.exclude_gene(gene);
  }
  std::vector<int> unmatchable_tfs;
  for (const int tf : tfs) {
    if (tf != removed_tf) matching.add_tf(tf, unmatchable_tfs);
  }
  std::ranges::sort(unmatchable_tfs);
  return unmatchable_tfs;
}

Diagnosis Identifiability::diagnose_containment(int tf, const std::vector<int>& candidates) const {
  Diagnosis identical{IdentifiabilityViolation::identical, {}};
  Diagnosis nested{IdentifiabilityViolation::nested, {}};
  for (const int candidate : candidates) {
    if (!std::ranges::includes(targets_[candidate], targets_[tf])) continue;
    const bool is_identical = targets_[candidate].size() == targets_[tf].size();
    (is_identical ? identical : nested).related_tfs.push_back(candidate);
  }
  if (!identical.related_tfs.empty()) return identical;
  return nested.related_tfs.empty() ? Diagnosis{} : nested;
}

Diagnosis Identifiability::diagnose_tf(int tf) const {
  using enum IdentifiabilityViolation;
  if (targets_[tf].empty()) return {no_targets, {}};
  Diagnosis diagnosis = diagnose_containment(tf, masking_tfs_[tf]);
  if (!diagnosis.is_identifiable()) return diagnosis;
  if (!std::ranges::binary_search(unmatchable_tfs_, tf)) {
    return {masking_tfs_[tf].empty() ? none : masked, masking_tfs_[tf]};
  }
  diagnosis.violation = too_few_targets;
  for (const int other_tf : unmatchable_tfs_) {
    const auto is_shared = [&](int gene) {
      return std::ranges::binary_search(targets_[other_tf], gene);
    };
    if (other_tf != tf && std::ranges::any_of(targets_[tf], is_shared)) {
      diagnosis.related_tfs.push_back(other_tf);
    }
  }
  return diagnosis;
}

bool Identifiability::is_compliant() const {
  return std::ranges::all_of(diagnoses_, &Diagnosis::is_identifiable);
}

std::vector<std::vector<int>> Identifiability::list_confounded_tfs() const {
  std::vector<std::vector<int>> related_by_tf(diagnoses_.size());
  for (int tf = 0; tf < std::ssize(diagnoses_); ++tf) {
    for (const int related_tf : diagnoses_[tf].related_tfs) {
      related_by_tf[tf].push_back(related_tf);
      related_by_tf[related_tf].push_back(tf);
    }
  }
  for (std::vector<int>& tfs : related_by_tf) {
    std::ranges::sort(tfs);
    tfs.erase(std::unique(tfs.begin(), tfs.end()), tfs.end());
  }
  return related_by_tf;
}

// A TF that is unmatchable in a subset is unmatchable in the full network, so only the sets in
// `masked_tfs_` need to be tested again.
Diagnosis Identifiability::find_conflict(const std::vector<bool>& is_selected, int tf) const {
  using enum IdentifiabilityViolation;
  if (targets_[tf].empty()) return {no_targets, {}};
  const auto filter_selected = [&](std::vector<int> tfs) {
    std::erase_if(tfs, [&](int other_tf) { return !is_selected[other_tf] && other_tf != tf; });
    return tfs;
  };
  const auto find_masked_tfs = [&](int masking_tf) {
    return find_unmatchable_tfs(filter_selected(masked_tfs_[masking_tf]), masking_tf);
  };
  const std::vector<int> masking_tfs = filter_selected(masking_tfs_[tf]);
  Diagnosis diagnosis = diagnose_containment(tf, masking_tfs);
  if (!diagnosis.is_identifiable()) return diagnosis;
  for (const int masking_tf : masking_tfs) {
    if (!find_masked_tfs(masking_tf).empty()) return {masked, {masking_tf}};
  }
  std::vector<int> masked_tfs = find_masked_tfs(tf);
  return {masked_tfs.empty() ? none : masks_others, std::move(masked_tfs)};
}

// Near a solution, every other solution is (S + S X, A - X A). Only the entries X(k, j) where j
// masks k can preserve the pattern of S, so a small system in those decides the Jacobian's rank.
bool Identifiability::is_identifiable_with(const std::vector<FixedZero>& zeros) const {
  constexpr double rank_tolerance = 1e-11;
  if (!unmatchable_tfs_.empty()) return false;
  Random random(1, "generic values");
  std::map<std::pair<int, int>, double> strengths;
  std::map<std::pair<int, int>, double> activities;
  const auto get_generic_value = [&](auto& values, int tf, int index) {
    return values.try_emplace({tf, index}, random.draw_normal()).first->second;
  };
  std::vector<std::vector<int>> zero_samples(targets_.size());
  for (const FixedZero zero : zeros) {
    activities[{zero.tf, zero.sample}] = 0;
    zero_samples[zero.tf].push_back(zero.sample);
  }

  // The key of an equation is (j, gene) for an absent edge, and (k, -1 - sample) for a zero.
  std::map<std::pair<int, int>, int> equation_rows;
  std::vector<Eigen::Triplet<double>> terms;
  int unknown_count = 0;
  const auto add_term = [&](std::pair<int, int> key, double value) {
    const int next_row = static_cast<int>(equation_rows.size());
    terms.emplace_back(equation_rows.try_emplace(key, next_row).first->second, unknown_count,
                       value);
  };
  for (int j = 0; j < std::ssize(masked_tfs_); ++j) {
    for (const int k : masked_tfs_[j]) {
      for (const int gene : targets_[k]) {
        if (std::ranges::binary_search(targets_[j], gene)) continue;
        add_term({j, gene}, get_generic_value(strengths, k, gene));
      }
      for (const int sample : zero_samples[k]) {
        add_term({k, -1 - sample}, get_generic_value(activities, j, sample));
      }
      ++unknown_count;
    }
  }
  if (unknown_count == 0) return true;
  if (std::ssize(equation_rows) < unknown_count) return false;
  Strengths system(std::ssize(equation_rows), unknown_count);
  system.setFromTriplets(terms.begin(), terms.end());
  const VectorD eigenvalues = decompose_symmetric(compute_regulon_gram(system)).values;
  return eigenvalues[unknown_count - 1] > rank_tolerance * eigenvalues[0];
}

}  // namespace regwire
