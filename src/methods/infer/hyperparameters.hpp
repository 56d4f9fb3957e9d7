#pragma once

#include <array>

#include "regwire/core/types.hpp"

namespace regwire::inference {

/// Every tuned constant of `infer`; docs/methods/infer.md has the equations. Unless a comment gives
/// another source, a value was chosen for AUPR and calibration on corrupted bacterial gold
/// standards and on the priors of `yeast_gasch`. Numerical guards and block sizes are not here.
struct InferHyperparameters {
  struct Profiles {
    Index max_component_count = 400;
    /// Whitening as many components as there are genes would make all genes orthogonal.
    Index min_genes_per_component = 4;
    Index min_component_limit = 10;  ///< That ratio never limits the rank below this.
    Index leading_component_count = 100;
    float leading_exponent = -0.85F;  ///< Of the singular values; -1 whitens fully.
    float partial_whitening_exponent = -0.4F;
    float whitening_ridge = 0.1F;  ///< Relative to the median squared singular value.
  } profiles;

  struct Labels {
    /// With fewer TFs, genes without a prior edge are negative examples too.
    Index min_contrast_tf_count = 12;
    /// Those genes' expected degrees are then means in quantile bins of expression level.
    Index max_level_bin_count = 10;
    Index min_edges_per_level_bin = 20;
    /// Bounds the weight of a small prior's edges, which is the inverse of its fraction of all.
    float min_prior_fraction = 0.1F;
    double max_density = 0.5;         ///< A denser prior leaves too few negative examples...
    double sparsified_density = 0.1;  ///< ...and is reduced to this density by confidence.
  } labels;

  struct Clusters {
    /// The mean cosine above which genes with identical prior rows are merged. A single shared TF
    /// is common among co-regulated genes, so it needs more.
    struct Thresholds {
      float single_edge;
      float multiple_edges;
    };
    Thresholds copied_rows{.single_edge = 0.4F, .multiple_edges = 0.2F};
    Thresholds independent_rows{.single_edge = 0.9F, .multiple_edges = 0.6F};
    /// Rows count as copied if, of the nearest-neighbour pairs that share a TF, more than this
    /// fraction plus `copied_row_margin` pairs share all.
    double copied_row_fraction = 0.35;
    int copied_row_margin = 3;
    std::size_t candidate_count = 12;  ///< Nearest neighbours that a gene can be merged with.
    int max_size = 15;                 ///< About the longest operon.
  } clusters;

  struct Votes {
    float fraction_offset = 1e-2F;  ///< Added before the logarithm.
    float count_offset = 1e-3F;
  } votes;

  struct Netrex {
    int fold_count = 5;
    int iteration_count = 10;
    double retained_fraction = 0.6;  ///< Edge budgets, relative to the prior's size.
    double total_fraction = 1.1;
    /// NetREX prices all prior edges equally, so edges with a lower label weight are withheld.
    float min_label_weight = 0.6F;
    Index max_mean_degree = 24;      ///< Chosen for speed, on 1.4 million motif edges.
    Index max_covariate_count = 32;  ///< TFs that a partial correlation is conditioned on.
    float partial_ridge = 0.1F;
  } netrex;

  struct Sampling {
    double negatives_per_edge = 15;
    double min_negative_count = 8e4;
    double max_negative_count = 3e5;  ///< Or the number of prior edges, if that is larger.
    double uniform_fraction = 0.6;    ///< Of the sample; the rest is in proportion to votes.
    double vote_fraction = 0.4;
  } sampling;

  /// Precisions of the Gaussian priors of `LabelNoiseModel`, and its initial values.
  struct Model {
    float initial_coefficient = 0.1F;
    double coefficient_precision = 10;
    double size_slope_precision = 1;  ///< Around a mean of 1.
    double intercept_precision = 1e-3;
    /// The sensitivity is weakly identifiable, so its logit is held near 0.
    double sensitivity_precision = 12;
    double uniform_error_precision = 0.3;
    double tf_offset_precision = 8;
    double tf_slope_precision = 40;
    double tf_false_positive_precision = 15;
    float max_false_positive_rate = 0.9F;
    /// The true fraction exceeds the detectable one by this much in log-odds, since some real edges
    /// leave no trace in the samples.
    double undetectable_log_odds = 0.45;
    double min_detectable_fraction = 0.01;
    double max_detectable_fraction = 0.97;
  } model;

  struct PriorTest {
    int fold_count = 4;
    /// Real edges concentrate at the smallest level, unless the regulons are too large to fit.
    std::array<double, 3> levels{0.02, 0.1, 0.25};
    /// Two similar targets raise each other's evidence, which doubles the variance of a count.
    double variance_inflation = 2;
    double significant_z = 3.5;
    double significant_count_margin = 3;       ///< Edges; guards against chance in tiny priors.
    double significant_relative_excess = 0.3;  ///< Guards against slight bias in huge priors.
    double trend_z = 1.5;
    double trend_relative_excess = 0.15;
    /// Storey's estimate is noisy for a poor prior, so it has a lower bound: this multiple of the
    /// excess at the smallest level, up to `max_tail_estimate`.
    double tail_multiplier = 4;
    double max_tail_estimate = 0.14;
    Index min_testable_edge_count = 300;  ///< A smaller prior is never excluded: no power.
  } prior_test;

  struct Attributes {
    double effect_precision = 4;  ///< Of the effects of source and confidence.
    std::array<double, 7> sign_slopes{1, 2, 3, 4.5, 7, 10, 15};  ///< The search grid.
    double min_sign_gain = 2;  ///< In log-likelihood; a smaller gain could be chance.
  } attributes;

  /// Positive log-odds are multiplied by min(`max_shrinkage_factor`, `shrinkage_intercept` +
  /// `shrinkage_slope` * detectable fraction), since the model ignores its own uncertainty.
  struct Calibration {
    double shrinkage_intercept = 0.5;
    double shrinkage_slope = 0.8;
    double max_shrinkage_factor = 0.9;
    /// A prior edge's log-odds are the weighted mean of the two models'...
    float rank_weight = 0.5F;
    float max_excess_over_rank = 1.5F;  ///< ...but exceed the rank model's by at most this much.
    /// No pair exceeds that bound for its TF's best prior edge either, unless it is below this.
    float min_tf_ceiling = -0.5F;
  } calibration;

  struct RankModel {
    /// Of the p-values of detectable edges. A mixture with a shape of 0.05 gave that no weight.
    float beta_shape = 0.25F;
    double pseudoedge_count = 5;  ///< Shrinks a TF's proportion towards the whole prior's.
    int iteration_count = 20;
    double min_mixture_gain = 4;  ///< In log-likelihood; a smaller gain could be chance.
    /// The null pairs of a TF are reweighted to the expression levels of its targets, in so many
    /// bins with so many pseudo-edges each. Chosen on random priors that favour expressed genes.
    Index level_bin_count = 12;
    double level_pseudocount = 3;
    /// As `Model::undetectable_log_odds`, times (1 - proportion)^2: a poor prior gives poor
    /// features.
    double max_undetectable_log_odds = 0.8;
  } rank_model;

  /// Runs of neighbouring genes or isoforms in the prior. Chosen on random runs of B. subtilis
  /// genes, and on the corrupted bacterial gold standards, whose real edges come in operons too.
  struct Runs {
    /// A prior has runs if the excess fraction of edges that the target's nearest neighbour shares,
    /// less `concordance_z` standard errors, exceeds both bounds. Independent errors give up to
    /// 0.33 of the signal proportion at a true fraction of 0.5, and runs of three genes 0.44.
    double min_concordance = 0.05;
    double concordance_ratio = 0.33;
    double concordance_z = 2;
    std::size_t excluded_neighbor_count = 10;
    /// Probabilities are then multiplied by this multiple of the fraction of the signal proportion
    /// that remains without those neighbours, up to 1. Real E. coli regulons retain over 0.1.
    double distant_multiplier = 20;
    double leakage_fraction = 0.03;  ///< Subtracted: what distant members of a run leave.
    double distant_noise = 0.4;      ///< Over the root of the edge count: about a standard error.
    double min_discount = 0.5;       ///< Below it, no pair can be confident.
  } runs;

  /// The weights of the ranking's terms, in log-odds per standard deviation. Chosen for the lift of
  /// CollecTRI regulons in three human data sets, subject to the bacterial and yeast AUPR.
  struct Ranking {
    float filter_weight = 1.1F;
    float filter_regression_weight = 0.73F;  ///< Relative to the similarity score.
    double filter_ridge = 1;
    float leading_cosine_weight = 0.35F;
    float whitened_cosine_weight = 0.35F;
    float partial_cosine_weight = 0.5F;
    float prior_edge_offset = -0.5F;  ///< The filter has seen these pairs, and overrates them.
    float mrna_weight = 0.2F;
    float deviation_weight = 0.8F;
    float level_weight = 0.85F;
    float max_deviation_score = 4;
    float min_log_deviation_scale = 0.1F;  ///< Genes that were scaled to unit variance score 0.
    /// Levels count fully if their spread is this fraction of a gene's, so centred genes score 0.
    float full_level_spread = 0.3F;
    /// The weights apply in proportion to `CollaborativeFilter::predictive_gain` up to this value,
    /// and fall to 0 between the two values of `prior_support`. Curated priors need them most.
    float full_filter_gain = 1.2F;
    float weak_prior_support = 0.1F;
    float strong_prior_support = 0.5F;
    /// The mRNA's weight for one TF also rises to its full value as its support falls from this.
    float sufficient_tf_support = 0.2F;
    /// A TF's ranking changes from the model's to its mRNA alone, with `fallback_mrna_weight`, as
    /// its support falls between these fractions of the whole prior's.
    float fallback_start_ratio = 0.5F;
    float fallback_full_ratio = 0.3F;
    float fallback_mrna_weight = 1;
    /// Without a model, a prior edge adds `fallback_prior_weight` + `fallback_prior_sample_count` /
    /// samples to the standardised cosine with the TF's mRNA.
    float fallback_prior_weight = 0.5F;
    float fallback_prior_sample_count = 60;
    float fallback_confidence_weight = 0.5F;
    float fallback_intercept = -10;  ///< Keeps the scores in the range of improbable pairs.
  } ranking;

  struct Weights {
    Index bootstrap_count = 50;
    double ridge = 0.1;  ///< Lets TFs with similar activities share a target.
  } weights;
};

inline constexpr InferHyperparameters hyperparameters;

}  // namespace regwire::inference
