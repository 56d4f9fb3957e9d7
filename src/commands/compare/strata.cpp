#include "commands/compare/strata.hpp"

#include <algorithm>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/indices.hpp"
#include "io/name_matching.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

/// The prior's regulons. A TF whose activity the run defined with the opposite sign, from its role
/// or its mRNA, has all its edges negated.
SparseMatrix make_oriented_regulons(const LoadedRun& loaded, Diagnostics& diagnostics) {
  const auto to_matrix = [&](const std::vector<StoredEdge>& edges) {
    std::vector<Triplet> triplets;
    for (const auto& [tf, gene, value] : edges) triplets.emplace_back(gene, tf, value);
    SparseMatrix matrix(std::ssize(loaded.data().genes), std::ssize(loaded.tfs()));
    matrix.setFromTriplets(triplets.begin(), triplets.end());
    return matrix;
  };
  const SparseMatrix fitted =
      to_matrix(loaded.model.coefficients ? *loaded.model.coefficients : loaded.edges);
  if (!loaded.prior_edges) {
    diagnostics.warnings.emplace_back(
        "The run does not store its prior, so the test against other genes uses the signs of the "
        "fitted edges, which can overstate the evidence. Repeat the run with this version.");
    return fitted.cwiseSign();
  }
  const SparseMatrix prior = to_matrix(*loaded.prior_edges);
  const Vector agreements =
      SparseMatrix(prior.cwiseProduct(fitted)).transpose() * Vector::Ones(prior.rows());
  const Vector signs = 1 - 2 * (agreements.array() < 0).cast<float>();
  return prior * signs.asDiagonal();
}

Matrix average_activities(const LoadedRun& loaded, const Replicates& replicates) {
  const Matrix& activities = loaded.activities->values;
  Matrix means(activities.rows(), std::ssize(replicates.members));
  for (Index tf = 0; tf < means.rows(); ++tf) {
    for (Index replicate = 0; replicate < means.cols(); ++replicate) {
      const std::vector<int>& samples = replicates.members[replicate];
      double sum = 0;
      for (const int sample : samples) sum += activities(tf, loaded.activity_columns[sample]);
      means(tf, replicate) = static_cast<float>(sum / static_cast<double>(samples.size()));
    }
  }
  return means;
}

/// `genes` x `selected` replicates: the means over their samples.
Matrix average_expression(const Dataset& data, const Replicates& replicates,
                          const std::vector<int>& genes, const std::vector<int>& selected) {
  constexpr Index samples_per_block = 256;
  std::vector<int> samples;
  for (const int replicate : selected) samples.append_range(replicates.members[replicate]);
  if (samples.size() == selected.size()) return data.expression.get_block(genes, samples);

  Matrix means(genes.size(), selected.size());
  for (Index column = 0; column < means.cols(); ++column) {
    const std::vector<int>& members = replicates.members[selected[column]];
    VectorD sum = VectorD::Zero(means.rows());
    for (auto first = members.begin(); first != members.end();) {
      const auto last = first + std::min(samples_per_block, members.end() - first);
      sum += data.expression.get_block(genes, {first, last}).cast<double>().rowwise().sum();
      first = last;
    }
    means.col(column) = (sum / static_cast<double>(members.size())).cast<float>();
  }
  return means;
}

/// All replicates, or of very many a random subset with an equal quota for each group. Small
/// blocks, such as pairs, are kept whole.
std::vector<int> select_edge_replicates(const Replicates& replicates, const RunContext& run) {
  constexpr Index max_replicate_count = 4000;
  const GroupDesign& design = replicates.design;
  const Index count = std::ssize(design.groups);
  if (count <= max_replicate_count) return make_index_range(count);
  std::vector<int> order = Random(run.seed(), "edge tests").draw_permutation(count);
  const bool has_small_blocks = 4 * Index{std::ranges::max(design.blocks)} > count;
  if (has_small_blocks) {
    std::ranges::stable_sort(order, {}, [&](int replicate) { return design.blocks[replicate]; });
  }
  std::vector<Index> quotas(replicates.groups.size(),
                            max_replicate_count / std::ssize(replicates.groups));
  std::erase_if(order, [&](int replicate) { return quotas[design.groups[replicate]]-- <= 0; });
  return order;
}

/// Runs the tests of one stratum after another, on a network that is indexed once.
class StratumTester {
 public:
  StratumTester(const LoadedRun& loaded, const ComparisonConfig& config, Diagnostics& diagnostics,
                const RunContext& run)
      : loaded_(loaded), config_(config), run_(run), edges_(loaded.edges) {
    data_.regulons = make_oriented_regulons(loaded, diagnostics);
    data_.tf_genes = match_names(loaded.tfs(), loaded.data().genes).indices;
    std::ranges::stable_sort(edges_, {}, &StoredEdge::gene);
    for (const StoredEdge& edge : edges_) {
      if (targets_.empty() || targets_.back() != edge.gene) {
        targets_.push_back(edge.gene);
        regulators_.emplace_back();
      }
      regulators_.back().push_back(edge.tf);
    }
  }

  [[nodiscard]] const std::vector<StoredEdge>& edges() const { return edges_; }

  StratumTests test_stratum(const std::string& name, const std::vector<int>& samples,
                            Diagnostics& diagnostics) try {
    StratumTests tests{name, find_replicates(loaded_.data(), config_, samples, diagnostics)};
    const Replicates& replicates = tests.replicates;
    data_.activities = average_activities(loaded_, replicates);
    data_.read_expression = [&](const std::vector<int>& genes, const std::vector<int>& selected) {
      return average_expression(loaded_.data(), replicates, genes, selected);
    };
    if (config_.kind == ComparisonKind::trend) {
      tests.trends =
          test_tf_trends(data_, replicates.design, replicates.values, config_.tests, run_);
      return tests;
    }
    const bool is_rest = config_.kind == ComparisonKind::rest;
    const Names& groups = replicates.groups;
    for (std::size_t group = is_rest ? 0 : 1; group < groups.size(); ++group) {
      tests.contrasts.push_back(
          fmt::format("{} vs {}", groups[group], is_rest ? "rest" : groups[0]));
    }
    tests.tfs = test_tf_differences(data_, replicates.design,
                                    is_rest ? ContrastKind::rest : ContrastKind::reference,
                                    config_.tests, run_);
    if (!is_rest) tests.edges = test_edges(replicates, diagnostics);
    return tests;
  } catch (const ConfoundedDesignError&) {
    throw InputError(describe_confounding());
  }

 private:
  std::vector<std::vector<EdgeDifference>> test_edges(const Replicates& replicates,
                                                      Diagnostics& diagnostics) const {
    constexpr Index genes_per_task = 512;
    const std::vector<int> selected = select_edge_replicates(replicates, run_);
    if (selected.size() < replicates.members.size()) {
      diagnostics.notes.push_back(fmt::format("edges were tested on {} of the {} samples",
                                              selected.size(), replicates.members.size()));
    }
    Matrix expression(targets_.size(), selected.size());
    run_.parallel_blocks(expression.rows(), genes_per_task, [&](Index first, Index size) {
      const auto begin = targets_.begin() + first;
      expression.middleRows(first, size) = data_.read_expression({begin, begin + size}, selected);
    });
    return test_edge_differences(expression, data_.activities(Eigen::indexing::all, selected),
                                 regulators_, replicates.design.select_replicates(selected), run_);
  }

  [[nodiscard]] std::string describe_confounding() const {
    Names causes;
    if (!loaded_.data().batches.empty()) causes.emplace_back("`batch`");
    if (config_.pair != nullptr) causes.push_back(fmt::format("`pair` ('{}')", config_.pair->name));
    if (config_.donor != nullptr)
      causes.push_back(fmt::format("`donor` ('{}')", config_.donor->name));
    for (const Column* covariate : config_.covariates) {
      causes.push_back(fmt::format("the covariate '{}'", covariate->name));
    }
    return fmt::format(
        "'{0}' is confounded with {1}, so their effects cannot be told apart; each level that is "
        "adjusted for must span several values of '{0}'",
        config_.variable->name, fmt::join(causes, " or "));
  }

  const LoadedRun& loaded_;
  const ComparisonConfig& config_;
  const RunContext& run_;
  std::vector<StoredEdge> edges_;
  std::vector<int> targets_;
  std::vector<std::vector<int>> regulators_;  ///< For each of `targets_`, strongest first.
  ComparisonData data_;
};

/// Appends the diagnostics of one stratum, without the messages that are already there.
/// @param prefix for the warnings
void merge_diagnostics(Diagnostics source, const std::string& prefix, Diagnostics& destination) {
  std::erase_if(source.notes,
                [&](const auto& note) { return std::ranges::contains(destination.notes, note); });
  for (const std::string& warning : std::exchange(source.warnings, {})) {
    if (!std::ranges::contains(destination.warnings, warning))
      destination.warnings.push_back(prefix + warning);
  }
  destination.append(std::move(source));
}

}  // namespace

ComparisonTests test_strata(const LoadedRun& loaded, const ComparisonConfig& config,
                            Diagnostics& diagnostics, const RunContext& run) {
  std::map<std::string, std::vector<int>> strata;
  for (const int sample : config.samples) {
    strata[config.by != nullptr ? config.by->text(sample) : ""].push_back(sample);
  }
  StratumTester tester(loaded, config, diagnostics, run);
  ComparisonTests tests{{}, tester.edges()};
  if (config.kind == ComparisonKind::reference) diagnostics.add_dropped(loaded.unmatched_edges);

  std::string first_error;
  for (const auto& [name, samples] : strata) {
    const std::string prefix =
        config.by != nullptr ? fmt::format("{} = {}: ", config.by->name, name) : "";
    try {
      Diagnostics stratum_diagnostics;
      tests.strata.push_back(tester.test_stratum(name, samples, stratum_diagnostics));
      merge_diagnostics(std::move(stratum_diagnostics), prefix, diagnostics);
    } catch (const InputError& error) {
      if (first_error.empty()) first_error = prefix + error.what();
      diagnostics.warnings.push_back(fmt::format("{}not tested: {}.", prefix, error.what()));
      for (const int sample : samples) {
        diagnostics.dropped.push_back(
            {"sample", loaded.data().samples[sample], "", "its stratum cannot be tested"});
      }
    }
  }
  if (tests.strata.empty()) throw InputError(first_error);
  return tests;
}

}  // namespace regwire
