#include "methods/infer/held_out_netrex.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

#include "methods/infer/evidence_sources.hpp"
#include "methods/infer/hyperparameters.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/methods/netrex.hpp"

namespace regwire::inference {
namespace {

Matrix fit_fold_activities(const Matrix& profiles, const Labels& labels, int held_out_fold,
                           const RunContext& run) {
  const auto& parameters = hyperparameters.netrex;
  // The cost of NetREX grows with the square of a gene's degree, so a dense prior is subsampled.
  const Index max_edge_count = parameters.max_mean_degree * std::ssize(labels.find_labelled_rows());
  const Index stride = (labels.edge_count() + max_edge_count - 1) / max_edge_count;
  std::vector<int> rows;
  std::vector<Triplet> entries;
  for (int row = 0; row < labels.row_count(); ++row) {
    if (get_row_fold(row) == held_out_fold) continue;
    const std::size_t previous_size = entries.size();
    int edge = labels.get_first_edge(row);
    for (const int tf : labels.get_tfs(row)) {
      const float weight = labels.weights.valuePtr()[edge];
      const float sign = labels.signs[edge++] < 0 ? -1 : 1;
      if (weight < parameters.min_label_weight || edge % stride != 0) continue;
      entries.emplace_back(rows.size(), tf, sign * weight);
    }
    if (entries.size() > previous_size) rows.push_back(row);
  }
  if (rows.empty()) return Matrix::Zero(labels.tf_count(), profiles.cols());
  SparseMatrix prior(std::ssize(rows), labels.tf_count());
  prior.setFromTriplets(entries.begin(), entries.end());
  const Matrix expression =
      profiles(rows, Eigen::indexing::all) * std::sqrt(static_cast<float>(profiles.cols()));

  const NetrexOptions options{.graph_weight = 0, .max_iterations = parameters.iteration_count};
  const auto budgets = EdgeBudgets::from_shares(prior.nonZeros(), parameters.retained_fraction,
                                                parameters.total_fraction);
  NetrexFit fit = fit_netrex(expression, prior, budgets, options, run);
  const Vector strength_sums = fit.strengths.transpose() * Vector::Ones(prior.rows());
  for (Index tf = 0; tf < labels.tf_count(); ++tf) {
    if (strength_sums[tf] < 0) fit.activities.row(tf) *= -1;
  }
  normalise_rows(fit.activities);
  return std::move(fit.activities);
}

}  // namespace

std::vector<HeldOutActivities> fit_held_out_activities(const Matrix& profiles, const Labels& labels,
                                                       const RunContext& run) {
  std::vector<HeldOutActivities> folds(hyperparameters.netrex.fold_count);
  const auto fit_fold = [&](Index fold) {
    auto& [activities, gram] = folds[fold];
    activities = fit_fold_activities(profiles, labels, fold, run);
    gram = multiply_transposed(activities, activities, run);
  };
  run.parallel_for(std::ssize(folds), fit_fold, "Fitting NetREX activities");
  return folds;
}

void convert_to_partial_correlations(const Matrix& gram, std::span<const int> prior_tfs,
                                     Eigen::Map<Vector> correlations) {
  constexpr float min_variance = 1e-3F;
  const auto& parameters = hyperparameters.netrex;
  if (prior_tfs.empty()) return;
  std::vector<int> covariates(prior_tfs.begin(), prior_tfs.end());
  if (std::ssize(covariates) > parameters.max_covariate_count) {
    std::ranges::stable_sort(covariates, {}, [&](int tf) { return -std::abs(correlations[tf]); });
    covariates.resize(parameters.max_covariate_count);
  }
  const Index count = std::ssize(covariates);
  const Matrix cross_gram = gram(covariates, Eigen::indexing::all);
  Matrix covariate_gram = cross_gram(Eigen::indexing::all, covariates);
  covariate_gram.diagonal().array() += parameters.partial_ridge;
  const Matrix inverse = covariate_gram.llt().solve(Matrix::Identity(count, count));
  const Vector covariate_correlations = correlations(covariates);
  const Vector slopes = inverse * covariate_correlations;
  const float residual_variance = std::max(1 - slopes.dot(covariate_correlations), min_variance);

  const Matrix projections = inverse * cross_gram;
  Eigen::ArrayXf activity_variances =
      Eigen::ArrayXf::Constant(correlations.size(), 1 + parameters.partial_ridge);
  for (Index index = 0; index < count; ++index) {
    activity_variances -=
        cross_gram.row(index).cwiseProduct(projections.row(index)).transpose().array();
    correlations -= slopes[index] * cross_gram.row(index).transpose();
  }
  correlations.array() /= (activity_variances.max(min_variance) * residual_variance).sqrt();
  // A covariate itself is conditioned on the other covariates only.
  for (Index index = 0; index < count; ++index) {
    const float semipartial = slopes[index] / std::sqrt(inverse(index, index));
    correlations[covariates[index]] =
        semipartial / std::sqrt(residual_variance + semipartial * semipartial);
  }
}

}  // namespace regwire::inference
