#pragma once

#include <vector>

#include "evaluation/perturbations.hpp"

namespace regwire {

/// Predicted expression changes, one column per forecast.
struct Forecasts {
  LabelledMatrix changes;  ///< Genes x forecasts.
  Names subjects;          ///< The TF, or the measured sample, that each column predicts.
  /// For each column, 1 for an overexpression, -1 for a knock-out, or 0 if it predicts its subject
  /// in whichever direction that was perturbed.
  std::vector<int> directions;
  std::vector<double> confidences;  ///< NaN where unknown.
};

/// Describes the columns of `changes` by the table `forecasts.tsv` of a `perturb` run.
/// @param descriptions null if each column is named after its TF or sample
/// @throws InputError if `descriptions` lacks a required column or has an invalid `kind`
[[nodiscard]] Forecasts describe_forecasts(LabelledMatrix changes, const Table* descriptions);

/// Pearson correlations over the genes, as parallel arrays with one entry per scored experiment.
/// The baseline of an experiment is the mean measured change of the experiments on other TFs, each
/// oriented to the experiment's direction. A constant forecast scores 0.
struct ForecastScores {
  Names samples;
  Names tfs;
  std::vector<double> confidences;
  std::vector<double> correlations;           ///< Of the forecast with measured minus baseline.
  std::vector<double> raw_correlations;       ///< Of the forecast with the measured change.
  std::vector<double> baseline_correlations;  ///< Of the baseline with the measured change.
  Index gene_count = 0;
  Index skipped_count = 0;  ///< Measured experiments without a forecast.
};

/// Excludes the genes of all perturbed TFs, and genes with a missing measurement.
/// @param measured genes x samples: log fold changes against the control
/// @throws InputError if under three genes or two perturbed TFs remain, or no forecast matches
[[nodiscard]] ForecastScores score_forecasts(const Forecasts& forecasts,
                                             const LabelledMatrix& measured,
                                             const Perturbations& perturbations);

/// The mean of `correlations` over the quarter of the experiments with the highest confidence. A
/// tie at the cutoff counts proportionally. NaN if a confidence is unknown.
[[nodiscard]] double average_top_quarter(const ForecastScores& scores);

}  // namespace regwire
