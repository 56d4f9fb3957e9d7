#pragma once

#include <optional>
#include <variant>

#include "regwire/core/run_context.hpp"
#include "regwire/methods/priorboost_verdict.hpp"
#include "regwire/methods/scaling.hpp"
#include "regwire/numeric/forest.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

struct PriorboostRequest {
  InputOptions input;   ///< With `baseline`, its one prior is the precomputed network.
  TableInput baseline;  ///< If set, the two networks are compared and nothing is inferred.
  TableInput genie3;    ///< A precomputed GENIE3 network, used instead of fitting the forests.
  MisfitKind misfit = MisfitKind::unsquared;
  Scaling scaling = Scaling::samples;
  int max_samples = 2000;  ///< If there are more samples or cells, a random subset is used.
  /// Only the top edges are used, and their ranking is stable with a tenth of GENIE3's trees.
  ForestOptions forest{.trees = 100};
};

struct PriorboostResult {
  PriorBoostScore score;
  PriorBoostVerdict verdict;
  /// `PriorGains` from `assess_prior`, or `MrnaLinks` from `compare_networks`.
  std::variant<PriorGains, MrnaLinks> evidence;
  std::optional<Reduction> reduction;  ///< Of the samples that NetREX was fitted on.
  Diagnostics diagnostics;
};

/// Tests the prior of `data`: NetREX with it against GENIE3 without it. `request.input` and
/// `request.baseline` are not read.
/// @throws InputError if fewer than two of the prior's TFs are measured
[[nodiscard]] PriorboostResult assess_prior(const Dataset& data,
                                            const PriorboostRequest& request = {},
                                            const RunContext& run = {});

/// Compares the first prior of `data`, as the network, with the second, as the baseline. Of
/// `request`, only `misfit`, `scaling` and `max_samples` are read.
/// @throws UsageError unless `data` has exactly two priors
[[nodiscard]] PriorboostResult compare_networks(const Dataset& data,
                                                const PriorboostRequest& request = {},
                                                const RunContext& run = {});

/// `regwire priorboost`.
[[nodiscard]] Result priorboost(PriorboostRequest request, const RunContext& run = {});

}  // namespace regwire
