#include "methods/infer/ranking.hpp"

#include <algorithm>
#include <cmath>

#include "methods/infer/collaborative_filter.hpp"
#include "methods/infer/log_odds.hpp"
#include "methods/infer/rank_model.hpp"
#include "methods/infer/regulon_centroids.hpp"
#include "numeric/linear_algebra.hpp"
#include "numeric/statistics.hpp"

namespace regwire::inference {
namespace {

constexpr Index ranking_block_size = 256;

/// Per row of `directions`: 1 / the root mean square of its cosines with `profiles`, or 0.
Vector compute_cosine_scales(const Matrix& profiles, Matrix directions, const RunContext& run) {
  normalise_rows(directions);
  const Matrix moments = compute_column_gram(profiles, run).cast<float>() / profiles.rows();
  const Eigen::ArrayXf mean_squares =
      multiply(directions, moments, run).cwiseProduct(directions).rowwise().sum();
  return (mean_squares > 0).select(mean_squares.rsqrt(), 0);
}

struct CosineTerm {
  RegulonCentroids centroids;
  Vector weights;  ///< Per TF; they also standardise its cosines.
};

std::vector<CosineTerm> make_cosine_terms(const GeneClusters& clusters, const RunContext& run) {
  const auto& parameters = hyperparameters.ranking;
  std::vector<CosineTerm> terms;
  const auto add_term = [&](const Matrix& profiles, float weight) {
    RegulonCentroids centroids = make_degree_weighted_centroids(clusters, profiles);
    Vector weights = weight * compute_cosine_scales(profiles, centroids.sums(), run);
    terms.push_back({std::move(centroids), std::move(weights)});
  };
  add_term(clusters.profiles.leading, parameters.leading_cosine_weight);
  add_term(clusters.profiles.whitened, parameters.whitened_cosine_weight);
  add_term(clusters.profiles.partially_whitened, parameters.partial_cosine_weight);
  return terms;
}

/// The standardised cosine of each gene with each TF's mRNA.
struct MrnaScorer {
  const std::vector<int>* tf_rows = nullptr;
  Matrix profiles;    ///< Two degrees of whitening side by side; each is better on some data.
  Matrix directions;  ///< TFs x components.

  /// Rows [first, first + size) x TFs: the absolute value, centred at its mean for a normal
  /// distribution. It is 0 for an unmeasured TF, and for a TF's own gene.
  [[nodiscard]] Matrix score_block(Index first, Index size) const {
    constexpr float mean_absolute_normal = 0.8F;
    Matrix scores = profiles.middleRows(first, size) * directions.transpose();
    scores = (scores.array() != 0).select(scores.array().abs() - mean_absolute_normal, 0);
    for (Index tf = 0; tf < scores.cols(); ++tf) {
      const Index index = (*tf_rows)[tf] - first;
      if (index >= 0 && index < size) scores(index, tf) = 0;
    }
    return scores;
  }
};

MrnaScorer make_mrna_scorer(const Problem& problem, const RunContext& run) {
  const Profiles& views = problem.embedding.profiles;
  const Index rank = views.leading.cols();
  MrnaScorer scorer{&problem.tf_rows, Matrix(views.leading.rows(), 2 * rank),
                    Matrix::Zero(std::ssize(problem.tf_rows), 2 * rank)};
  scorer.profiles << views.leading, views.partially_whitened.leftCols(rank);
  normalise_rows(scorer.profiles);
  for (Index tf = 0; tf < scorer.directions.rows(); ++tf) {
    if (const int row = problem.tf_rows[tf]; row >= 0)
      scorer.directions.row(tf) = scorer.profiles.row(row);
  }
  const Vector scales = compute_cosine_scales(scorer.profiles, scorer.directions, run);
  scorer.directions.array().colwise() *= scales.array();
  return scorer;
}

/// Per row: a weighted sum of the gene's standardised log deviation and the normal score of its
/// level. Variable, well-measured genes are the likeliest to respond to any TF.
Vector compute_responsiveness(const Embedding& embedding) {
  constexpr float min_deviation = 1e-6F;
  const auto& parameters = hyperparameters.ranking;
  const Eigen::ArrayXf deviations = embedding.deviations.array().max(min_deviation);
  Eigen::ArrayXf scores = deviations.log() - deviations.log().mean();
  scores /= std::max(std::sqrt(scores.square().mean()), parameters.min_log_deviation_scale);
  scores = parameters.deviation_weight *
           scores.max(-parameters.max_deviation_score).min(parameters.max_deviation_score);

  const Vector& levels = embedding.levels;
  const float spread = std::sqrt((levels.array() - levels.mean()).square().mean());
  const float level_weight =
      parameters.level_weight *
      std::min(1.0F, spread / (parameters.full_level_spread * deviations.mean()));
  const std::vector<double> ranks =
      compute_average_ranks(std::vector<double>(levels.begin(), levels.end()));
  for (Index row = 0; row < scores.size(); ++row) {
    scores[row] -= level_weight * to_normal_score(ranks[row] / (scores.size() + 1));
  }
  return scores;
}

/// 0 at `zero`, 1 at `one`, linear between them and constant beyond.
float compute_ramp(double value, double zero, double one) {
  return std::clamp((value - zero) / (one - zero), 0.0, 1.0);
}

/// Per column: the sum of the probabilities of its prior edges.
Vector sum_edge_probabilities(const Labels& labels, const Matrix& log_odds) {
  Vector sums = Vector::Zero(labels.tf_count());
  for (Index row = 0; row < labels.row_count(); ++row) {
    for (const int tf : labels.get_tfs(row)) sums[tf] += to_probability(log_odds(row, tf));
  }
  return sums;
}

}  // namespace

Matrix compute_model_ranking(const Problem& problem, const TrainedModel& trained,
                             const Matrix& log_odds, const RunContext& run) {
  const auto& parameters = hyperparameters.ranking;
  const GeneClusters& clusters = *trained.clusters;
  const Vector probability_sums = sum_edge_probabilities(problem.labels, log_odds);
  const double prior_support = probability_sums.sum() / problem.labels.edge_count();
  float gate =
      compute_ramp(prior_support, parameters.strong_prior_support, parameters.weak_prior_support);
  CollaborativeFilter filter;
  if (gate > 0) filter = fit_collaborative_filter(clusters.labels, run);
  gate *= compute_ramp(filter.predictive_gain, 0, parameters.full_filter_gain);

  const std::vector<int> sizes = problem.labels.count_targets();
  Vector mrna_weights = Vector::Zero(log_odds.cols());
  Eigen::RowVectorXf fallback_weights = Eigen::RowVectorXf::Zero(log_odds.cols());
  for (Index tf = 0; tf < mrna_weights.size(); ++tf) {
    if (problem.tf_rows[tf] < 0) continue;
    const float support = probability_sums[tf] / std::max(sizes[tf], 1);
    fallback_weights[tf] =
        (1 - gate) * compute_ramp(support / prior_support, parameters.fallback_start_ratio,
                                  parameters.fallback_full_ratio);
    const float weight = std::max(gate, compute_ramp(support, parameters.sufficient_tf_support, 0));
    mrna_weights[tf] = std::lerp(parameters.mrna_weight * weight, parameters.fallback_mrna_weight,
                                 fallback_weights[tf]);
  }
  const Eigen::RowVectorXf mean_log_odds =
      Eigen::RowVectorXf::Constant(log_odds.rows(), 1.0F / log_odds.rows()) * log_odds;
  const MrnaScorer mrna = make_mrna_scorer(problem, run);
  const auto cosine_terms = gate > 0 ? make_cosine_terms(clusters, run) : std::vector<CosineTerm>();
  const Vector responsiveness = compute_responsiveness(problem.embedding);

  Matrix ranking = log_odds;
  const auto rank_block = [&](Index first, Index size) {
    auto block = ranking.middleRows(first, size);
    const Matrix centred = block.rowwise() - mean_log_odds;
    block -= centred * fallback_weights.asDiagonal();
    if (!mrna_weights.isZero()) block += mrna.score_block(first, size) * mrna_weights.asDiagonal();
    if (gate == 0) return;
    const std::vector<int> rows(clusters.gene_clusters.begin() + first,
                                clusters.gene_clusters.begin() + first + size);
    Matrix terms = responsiveness.segment(first, size).replicate(1, block.cols());
    for (const auto& [centroids, weights] : cosine_terms) {
      terms += centroids.compute_cosines(rows) * weights.asDiagonal();
    }
    for (Index index = 0; index < size; ++index) {
      terms.row(index) += parameters.filter_weight * filter.score_row(rows[index]);
      for (const int tf : clusters.labels.get_tfs(rows[index]))
        terms(index, tf) += parameters.prior_edge_offset;
    }
    block += gate * terms;
  };
  run.parallel_blocks(ranking.rows(), ranking_block_size, rank_block, "Ranking all pairs");
  return ranking;
}

Matrix compute_fallback_ranking(const Problem& problem, Index sample_count, const RunContext& run) {
  const auto& parameters = hyperparameters.ranking;
  const Labels& labels = problem.labels;
  const CollaborativeFilter filter = fit_collaborative_filter(labels, run);
  const float filter_weight = compute_ramp(filter.predictive_gain, 0, parameters.full_filter_gain);
  const float prior_weight =
      parameters.fallback_prior_weight + parameters.fallback_prior_sample_count / sample_count;
  const MrnaScorer mrna = make_mrna_scorer(problem, run);
  const float mrna_weight = sample_count >= infer_min_samples ? parameters.fallback_mrna_weight : 0;

  Matrix ranking(labels.row_count(), labels.tf_count());
  const auto rank_block = [&](Index first, Index size) {
    ranking.middleRows(first, size) = mrna_weight * mrna.score_block(first, size).array() +
                                      parameters.fallback_intercept - prior_weight;
    for (Index row = first; row < first + size; ++row) {
      // Below 1, so that collaborative filtering alone ranks no pair above a prior edge.
      const Eigen::RowVectorXf filter_scores = filter_weight * filter.score_row(row).cwiseMax(0);
      Eigen::RowVectorXf prior_scores = filter_scores.array() / (1 + filter_scores.array());
      int edge = labels.get_first_edge(row);
      for (const int tf : labels.get_tfs(row)) {
        prior_scores[tf] +=
            1 + parameters.fallback_confidence_weight * labels.ranks.row(edge++).mean();
      }
      ranking.row(row) += prior_weight * prior_scores;
    }
  };
  run.parallel_blocks(ranking.rows(), ranking_block_size, rank_block, "Ranking all pairs");
  return ranking;
}

void merge_scores(const Matrix& log_odds, Matrix& ranking, const RunContext& run) {
  run.parallel_blocks(ranking.rows(), ranking_block_size, [&](Index first, Index size) {
    auto scores = ranking.middleRows(first, size).array();
    const auto calibrated = log_odds.middleRows(first, size).array();
    // Strictly increasing and negative: the identity up to -1, and then a hyperbola.
    scores = scores.min(-1) + 1 - (scores.max(-1) + 2).inverse();
    scores = (calibrated >= 0).select(calibrated, scores);
  });
}

}  // namespace regwire::inference
