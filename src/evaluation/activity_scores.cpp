#include "evaluation/activity_scores.hpp"

#include <cmath>

#include <fmt/format.h>

#include "evaluation/name_indices.hpp"
#include "evaluation/universe.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

std::vector<bool> flag_evaluated_tfs(const Names& tfs, const Network* prior) {
  if (prior == nullptr) return std::vector<bool>(tfs.size(), true);
  std::vector<Index> regulon_sizes(prior->sources.size());
  for (const Edge& edge : prior->edges) ++regulon_sizes[edge.source];
  std::vector<bool> flags;
  for (const int source : find_name_indices(tfs, prior->sources)) {
    flags.push_back(source >= 0 && regulon_sizes[source] >= min_evaluated_prior_edges);
  }
  return flags;
}

struct StandardisedActivities {
  Names tfs;
  MatrixD values;  ///< Only the first `tfs.size()` rows are used.
};

/// Centres and normalises the evaluated rows that are finite and not constant.
StandardisedActivities standardise_activities(const LabelledMatrix& activities,
                                              const std::vector<bool>& is_evaluated) {
  StandardisedActivities standardised{{},
                                      MatrixD(activities.values.rows(), activities.values.cols())};
  for (Index tf = 0; tf < activities.values.rows(); ++tf) {
    const auto input = activities.values.row(tf);
    if (!is_evaluated[tf] || !input.allFinite() || input.minCoeff() == input.maxCoeff()) continue;
    auto output = standardised.values.row(std::ssize(standardised.tfs));
    output = input.cast<double>();
    output.array() -= output.mean();
    output.normalize();
    standardised.tfs.push_back(activities.rows[tf]);
  }
  return standardised;
}

/// The fraction of the other `values` below `values[index]`, ties counting half; 0.5 for index -1.
double compute_outranked_fraction(const VectorD& values, int index) {
  if (index < 0) return 0.5;
  const auto lower_count = static_cast<double>((values.array() < values[index]).count());
  const auto tied_count = static_cast<double>((values.array() == values[index]).count() - 1);
  return (lower_count + tied_count / 2) / static_cast<double>(values.size() - 1);
}

}  // namespace

ActivityScores score_activities(const LabelledMatrix& activities,
                                const Perturbations& perturbations, const Network* prior) {
  const StandardisedActivities standardised =
      standardise_activities(activities, flag_evaluated_tfs(activities.rows, prior));
  const std::vector<bool> is_evaluated = flag_evaluated_tfs(perturbations.tfs, prior);
  const std::vector<int> rows = find_name_indices(perturbations.tfs, standardised.tfs);
  const std::vector<int> columns = find_name_indices(perturbations.samples, activities.columns);

  ActivityScores scores;
  scores.ranked_tf_count = std::ssize(standardised.tfs);
  scores.missing_sample_count = std::ssize(columns) - count_valid_indices(columns);
  for (std::size_t index = 0; index < rows.size() && scores.ranked_tf_count > 1; ++index) {
    if (!is_evaluated[index] || columns[index] < 0) continue;
    const VectorD values = standardised.values.col(columns[index]).head(scores.ranked_tf_count);
    const int direction = perturbations.directions[index];
    scores.samples.push_back(perturbations.samples[index]);
    scores.tfs.push_back(perturbations.tfs[index]);
    scores.directed.push_back(
        direction == 0 ? NAN : compute_outranked_fraction(values * direction, rows[index]));
    scores.undirected.push_back(compute_outranked_fraction(values.cwiseAbs(), rows[index]));
    scores.missing_activity_count += rows[index] < 0 ? 1 : 0;
  }
  if (scores.samples.empty()) {
    throw InputError(fmt::format(
        "no perturbation can be scored: scoring requires two TFs with non-constant activity (found "
        "{}) and, with `prior`, a perturbed TF with at least {} prior edges",
        scores.ranked_tf_count, min_evaluated_prior_edges));
  }
  return scores;
}

}  // namespace regwire
