#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "regwire/methods/activity.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// One row of a run's edge table.
struct StoredEdge {
  int tf = 0;    ///< A row of `LoadedRun::activities`.
  int gene = 0;  ///< An index into `Dataset::genes`.
  float value = 0;
};

/// How a run computed its activities from the expression.
struct StoredActivityModel {
  /// The change in activity per unit of the target's expression. Unset for `netrex`.
  std::optional<std::vector<StoredEdge>> coefficients;
  std::vector<StoredEdge> size_coefficients;  ///< In a screen: the weights of the response sizes.
  VectorD sample_scales;  ///< ULM's or MLM's factor for each sample of the dataset; otherwise 1.
  Baseline baseline = Baseline::mean;
  bool is_screen = false;
  ResponseSizeModel size_model = ResponseSizeModel::multiplicative;
  bool is_relative_to_sample = false;  ///< Whether each sample's mean over the genes is removed.
};

/// A run with activities, and its expression preprocessed with the run's settings.
struct LoadedRun {
  std::shared_ptr<const Result> stored;  ///< For the tables that have no typed form here.
  std::shared_ptr<const LabelledMatrix> activities;  ///< TFs x the run's samples.
  PreprocessedData preprocessed;
  Record inherited_settings;  ///< The entries "settings/<option>" that were taken from the run.
  /// For each sample of the dataset, its column of `activities`, or -1.
  std::vector<int> activity_columns;
  std::vector<StoredEdge> edges;  ///< With their strengths, in the run's order: best first.
  std::vector<DroppedItem> unmatched_edges;  ///< Without an activity or a measured target.
  /// With sign times confidence, before any fitting. Unset for a run of regwire 0.1.
  std::optional<std::vector<StoredEdge>> prior_edges;
  StoredActivityModel model;

  [[nodiscard]] const Dataset& data() const { return preprocessed.dataset; }
  [[nodiscard]] const Names& tfs() const { return activities->rows; }
};

/// Loads a run, and preprocesses `input.expression` as the run did.
/// @param input its unset options are taken from the run, including `expression` if that was a file
/// @throws UsageError if an option of `input` conflicts with the run's
/// @throws InputError if the run has no activities, or was computed from other expression values
[[nodiscard]] LoadedRun load_run_with_expression(const ResultInput& source, InputOptions input,
                                                 const RunContext& run);

/// Writes the diagnostics and the settings of loading to `result`.
void record_loaded_run(const LoadedRun& loaded, Result& result);

}  // namespace regwire
