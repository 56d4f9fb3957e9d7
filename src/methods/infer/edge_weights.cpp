#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "methods/infer/hyperparameters.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"
#include "regwire/methods/infer.hpp"

namespace regwire {
namespace {

void centre_and_normalise_rows(Matrix& rows) {
  standardise_rows(rows);
  normalise_rows(rows);
}

struct GeneFit {
  Vector weight;
  Vector stability;
};

/// @param activities one row per edge of the gene; the first `joint_count` are fitted jointly
/// @param resamples bootstraps x samples: multiplicities
GeneFit fit_gene_weights(const Eigen::RowVectorXf& gene, Matrix activities, Index joint_count,
                         const Matrix& resamples) {
  const double ridge = inference::hyperparameters.weights.ridge;
  GeneFit fit{.weight = Vector::Zero(activities.rows())};
  Eigen::RowVectorXf residual = gene;
  if (joint_count > 0) {
    const auto joint = activities.topRows(joint_count);
    const Vector correlations = joint * gene.transpose();
    const Matrix gram = joint * joint.transpose();
    fit.weight.head(joint_count) =
        solve_gram(gram.cast<double>() + ridge * MatrixD::Identity(joint_count, joint_count),
                   correlations.cast<double>())
            .cast<float>();
    residual -= fit.weight.head(joint_count).transpose() * joint;
  }
  // Each sample's contribution to a weight, with the gene's other weights fixed.
  for (Index edge = 0; edge < activities.rows(); ++edge) {
    activities.row(edge).array() *= (residual + fit.weight[edge] * activities.row(edge)).array();
  }
  const Vector totals = activities.rowwise().sum();
  fit.weight = totals / static_cast<float>(1 + ridge);
  const Matrix resampled = activities * resamples.transpose();
  fit.stability.resize(totals.size());
  for (Index edge = 0; edge < totals.size(); ++edge) {
    const float total = totals[edge];
    fit.stability[edge] = (resampled.row(edge).array() * total > total * total / 2).count();
  }
  fit.stability /= resamples.rows();
  return fit;
}

}  // namespace

EdgeWeights fit_edge_weights(ConstMatrixRef expression, Matrix activities,
                             const std::vector<InferredEdge>& edges, Index joint_count,
                             const RunContext& run) {
  constexpr Index block_size = 64;
  if (activities.cols() != expression.cols()) {
    throw InputError(fmt::format("`activities` has {} columns, but `expression` has {}",
                                 activities.cols(), expression.cols()));
  }
  centre_and_normalise_rows(activities);
  Matrix resamples(inference::hyperparameters.weights.bootstrap_count, expression.cols());
  Random random(run.seed(), "edge stability");
  for (auto counts : resamples.rowwise()) counts = random.draw_bootstrap_counts(expression.cols());
  std::vector<std::vector<int>> gene_edges(expression.rows());
  for (int edge = 0; edge < std::ssize(edges); ++edge) gene_edges[edges[edge].gene].push_back(edge);

  EdgeWeights result{std::vector<float>(edges.size()), std::vector<float>(edges.size())};
  const auto fit_block = [&](Index first, Index size) {
    Matrix genes = expression.middleRows(first, size);
    centre_and_normalise_rows(genes);
    for (Index row = 0; row < size; ++row) {
      const std::vector<int>& incoming = gene_edges[first + row];
      if (incoming.empty()) continue;
      Matrix predictors(incoming.size(), activities.cols());
      for (Index index = 0; index < predictors.rows(); ++index) {
        predictors.row(index) = activities.row(edges[incoming[index]].tf);
      }
      const Index gene_joint_count =
          std::ranges::lower_bound(incoming, joint_count) - incoming.begin();
      const GeneFit fit =
          fit_gene_weights(genes.row(row), std::move(predictors), gene_joint_count, resamples);
      for (Index index = 0; index < std::ssize(incoming); ++index) {
        result.weight[incoming[index]] = fit.weight[index];
        result.stability[incoming[index]] = fit.stability[index];
      }
    }
  };
  run.parallel_blocks(expression.rows(), block_size, fit_block, "Fitting edge weights");
  return result;
}

}  // namespace regwire
