#pragma once

#include <optional>
#include <vector>

#include "regwire/methods/activity_scores.hpp"
#include "regwire/methods/aucell.hpp"
#include "regwire/methods/identifiability.hpp"
#include "regwire/methods/isnca.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

enum class ActivityMethod {
  nca,
  gnca,
  gncar,
  ncar,
  fastnca,
  ninca,
  posnca,
  nnnca,
  robnca,
  isnca,
  adaptive,
  ulm,
  mlm,
  aucell,
};

enum class ScreenMode { automatic, yes, no };

/// Whether to compute p-values. `automatic` does for up to `max_automatic_test_samples` samples.
enum class PValueMode { automatic, yes, no };

/// Beyond it, the tests would take several times as long as the activities.
inline constexpr Index max_automatic_test_samples = 5000;

enum class IsncaVariant { shared_targets, shared_tfs };

/// Which TFs NCA retains if the network is not identifiable.
struct PruningOptions {
  Names keep_tfs;       ///< Tried before all others.
  bool strict = false;  ///< Also drops the targets of the dropped TFs.
};

/// An option that `method` does not use must have its default value.
struct ActivityOptions {
  ActivityMethod method = ActivityMethod::adaptive;
  std::optional<Baseline> baseline;  ///< From the data type if not set.
  std::optional<double> ridge;       ///< For `adaptive` and `gncar`, which have different defaults.
  int reweighting = AdaptiveOptions().reweighting_rounds;
  ScreenMode screen = ScreenMode::automatic;
  PValueMode p_values = PValueMode::automatic;
  int min_tested_targets = default_min_tested_targets;  ///< A TF with fewer gets no p-value.
  AucellOptions aucell;

  PruningOptions pruning;
  bool keep_all = false;  ///< Fits every TF, even if the network is not identifiable.
  TableInput zeros;       ///< Pairs of a TF and a sample in which its activity is 0.
  NcaOptions nca;         ///< Its solver, ridges and zeros are overridden by the other options.

  ActivityMethod solver = ActivityMethod::nca;  ///< For the sub-networks of ISNCA.
  IsncaVariant variant = IsncaVariant::shared_targets;
  TableInput split;      ///< Pairs of a TF and a sub-network; the split is automatic if not set.
  int sub_networks = 1;  ///< The minimum number of automatic sub-networks.
  IsncaOptions isnca;

  int stability = 0;    ///< The number of refits on rewired networks.
  double rewire = 0.1;  ///< The fraction of edges that each of them moves.
  int bootstraps = 0;   ///< The number of residual bootstrap refits, for the NCA family.
};

/// The network that relates the activities to expression.
struct FittedNetwork {
  std::vector<int> genes;  ///< The gene of each row of `strengths`, as an index into the dataset's.
  Strengths strengths;     ///< Its columns are the rows of `ActivityScores::values`.

  // One value per edge, in the storage order of `strengths`.
  std::vector<float> edge_scores;  ///< The absolute strength for unit-variance activity and target.
  VectorD strength_margins;        ///< Half of the 95% interval; empty without `bootstraps`.
  VectorD sign_support;            ///< As in `BootstrapErrors`; empty without `bootstraps`.

  // One value per column of `strengths`.
  std::vector<float> variance_explained;  ///< Of its targets; empty for a single sample.
  VectorD stability;                      ///< Empty without `ActivityOptions::stability`.
};

/// The results that only the NCA family has.
struct NcaSummary {
  double residual_norm = 0;
  double relative_residual_norm = 0;
  double variance_explained = 0;     ///< Of all targets of the prior, fitted or not.
  double activity_independence = 0;  ///< The ratio of the activities' extreme singular values.
  bool converged = true;
  std::vector<double> objective;
  std::optional<Reduction> reduction;

  /// ISNCA's sub-networks, as rows of `ActivityScores::values`; empty for the other methods.
  std::vector<std::vector<int>> subnetworks;

  VectorD sample_residuals;  ///< Empty except for ROBNCA.
  std::vector<int> outlier_samples;
  double outlier_penalty = 0;

  Matrix activity_margins;  ///< Half of each 95% interval; empty without `bootstraps`.
};

struct ActivityResult {
  ActivityScores scores;
  FittedNetwork network;
  Identifiability identifiability;  ///< Of the dataset's full network.
  std::optional<double> ridge{};    ///< The value used, if the method has one.
  std::optional<NcaSummary> nca{};
  Diagnostics diagnostics{};
};

/// Estimates TF activities on the fixed network of `data`'s priors.
/// @throws UsageError if an option does not apply to `options.method`
/// @throws InputError if the data cannot support the method
[[nodiscard]] ActivityResult estimate_activities(const Dataset& data,
                                                 const ActivityOptions& options = {},
                                                 const RunContext& run = {});

enum class MatrixFormat { tsv, h5ad };

struct ActivityRequest : ActivityOptions {
  InputOptions input;
  MatrixFormat matrix_format = MatrixFormat::tsv;  ///< Of the saved activities and p-values.
};

/// `regwire activity`: `preprocess`, then `estimate_activities`, with the results as tables.
[[nodiscard]] Result activity(ActivityRequest request, const RunContext& run = {});

}  // namespace regwire
