#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/random.hpp"
#include "regwire/core/run_context.hpp"

// Forecasts of TF perturbations. docs/methods/perturb.md has the equations.
namespace regwire {

/// Random regulons rarely exceed this confidence.
inline constexpr double low_forecast_confidence = 0.2;

struct EffectOptions {
  /// A TF relays effects only if its own mRNA explains more than this fraction of the variance of
  /// its activity, and its confidence is not low. 1 disables propagation.
  double min_coupling = 0.8;
};

/// The values that a knock-out and an overexpression set a quantity to.
struct ObservedRange {
  float low = 0;
  float high = 0;
};

/// A linear model of the response to a change in TF activities.
struct EffectModel {
  /// TFs x genes: the change in expression per unit of activity, with all other activities fixed.
  Matrix effects;
  /// Upstream x downstream TFs: the change in the latter's activity per unit of the former's.
  SparseMatrix cascade;
  Vector confidences;  ///< For each TF, in [0, 1): how specifically its regulon follows it.
  /// For each TF, 1 if its targets rise with its activity on balance, and otherwise -1.
  std::vector<int> net_signs;
  std::vector<int> tf_rows;  ///< Each TF's own gene, or -1.
  std::vector<ObservedRange> activity_ranges;
  std::vector<ObservedRange> mrna_ranges;  ///< Unused where `tf_rows` is -1.
  double ridge = 0;                        ///< The penalty that maximised the marginal likelihood.
};

/// Regresses each gene on all activities, and weights each coefficient by its edge's probability.
/// @param expression genes x samples, on a log scale
/// @param activities TFs x samples
/// @param probabilities genes x TFs, in [0, 1]
/// @param tf_rows each TF's row of `expression`, or -1
/// @throws InputError if the shapes disagree, a value is not finite, there are under 3 samples, or
///   no activity varies
[[nodiscard]] EffectModel fit_effect_model(Matrix expression, Matrix activities,
                                           const SparseMatrix& probabilities,
                                           const std::vector<int>& tf_rows,
                                           const EffectOptions& options = {},
                                           const RunContext& run = {});

enum class PerturbationKind { knockout, overexpression };

struct Perturbation {
  std::vector<int> tfs;  ///< Perturbed together; without duplicates.
  PerturbationKind kind = PerturbationKind::knockout;
};

/// The samples that are perturbed.
struct InitialState {
  Matrix activities;  ///< TFs x samples.
  Vector gene_means;
  bool is_nonnegative = false;  ///< Whether expression is bounded by 0, as log2(x + 1) is.
  /// For each TF, 1 for a known activator, -1 for a known repressor, and 0 to keep the orientation
  /// of its activity. May be empty.
  std::vector<int> tf_roles{};
};

struct Forecast {
  Vector changes;              ///< For each gene, the mean over the samples.
  Vector shifts;               ///< For each sample, its change along the unit vector of `changes`.
  std::vector<int> relay_tfs;  ///< The other TFs whose activity changes, upstream first.
  double confidence = 0;       ///< The minimum over the perturbed TFs.
};

/// Sets each perturbed TF to the end of its observed range, and propagates the change.
[[nodiscard]] Forecast predict_perturbation(const EffectModel& model, const InitialState& state,
                                            const Perturbation& perturbation);

/// The forecast of a network with shuffled targets: `changes`, permuted among genes of similar
/// mean.
[[nodiscard]] Vector shuffle_changes(const Vector& changes, const Vector& gene_means,
                                     Random& random);

/// The better of one TF's two perturbations.
struct ScreenHit {
  int tf = 0;
  PerturbationKind kind = PerturbationKind::knockout;
  /// The fraction of the squared distance between the group means that the perturbation removes, at
  /// its best dose from none to full.
  double score = 0;
  double cosine = 0;    ///< Of the forecast with the difference of the group means.
  double progress = 0;  ///< The forecast's projection on that difference, as a fraction of it.
  /// Welch's test that the groups differ along the forecast. NaN if a group has one sample, or
  /// the confidence is under `low_forecast_confidence`.
  double p_value = 0;
};

/// Ranks all TFs, best first, by how well they move the samples of `state` towards another group.
/// @param source,destination genes x samples: the expression of the two groups
[[nodiscard]] std::vector<ScreenHit> screen_perturbations(const EffectModel& model,
                                                          const InitialState& state,
                                                          ConstMatrixRef source,
                                                          ConstMatrixRef destination,
                                                          const RunContext& run = {});

}  // namespace regwire
