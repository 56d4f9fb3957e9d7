#pragma once

#include <optional>
#include <vector>

#include "regwire/methods/activity.hpp"

namespace regwire {

/// The default of decoupler, and the usual minimum size of a gene set.
inline constexpr int default_min_tested_targets = 5;

/// Whether the default method treated the samples as a perturbation screen.
struct ScreenDecision {
  bool is_screen = false;
  bool is_automatic = true;  ///< False if an option or the data type decided.
  double kurtosis = 0;       ///< `AdaptiveFit::kurtosis`.
};

/// The activities of every sample or cell, and the map that attributes them to the target genes.
struct ActivityScores {
  std::vector<int> tfs;  ///< The TF of each row, as an index into the dataset's TFs.
  Matrix values;         ///< TFs x samples.
  Baseline baseline = Baseline::zero;
  ActivityMap map{};  ///< Empty for AUCell, which is not linear.
  /// All genes x all TFs of the dataset: the combined priors, which no expression value has
  /// changed.
  SparseMatrix prior_weights{};
  int min_tested_targets = default_min_tested_targets;  ///< A TF with fewer has no p-value.

  std::optional<ScreenDecision> screen{};  ///< Set by the default method.
  VectorD gene_scales{};                   ///< `AdaptiveFit::gene_scales`.
  Strengths size_weights{};                ///< `AdaptiveFit::size_weights`.

  Matrix p_values{};           ///< Two-sided; empty if none were computed.
  Matrix adjusted_p_values{};  ///< By Benjamini and Hochberg's method, within each sample.
  Vector sample_scales{};      ///< `LinearScores::sample_scales`; empty except for ULM and MLM.
  std::optional<double> degrees_of_freedom{};  ///< Of the t-values of ULM and MLM.
};

}  // namespace regwire
