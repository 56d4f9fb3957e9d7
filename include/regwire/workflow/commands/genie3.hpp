#pragma once

#include <optional>
#include <vector>

#include "regwire/core/run_context.hpp"
#include "regwire/methods/genie3.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

struct Genie3Request {
  InputOptions input;
  ForestOptions forest;
  int max_samples = 5000;  ///< If there are more samples or cells, a random subset is used.
  int max_edges = 5'000'000;
  /// Replaces `forest.kind`. If it and `trees` are unset and `forest` has its defaults, boosting is
  /// used. `ForestKind::random_forest` alone gives the published GENIE3.
  std::optional<ForestKind> method{};
  std::optional<int> trees{};  ///< Replaces `forest.trees`.
};

struct Genie3Result {
  /// Up to `max_edges` of (gene, TF, importance), best first. Indices refer to the dataset.
  std::vector<Triplet> edges;
  ForestOptions options;          ///< Resolved from the request.
  Index positive_pair_count = 0;  ///< The edge count before truncation to `max_edges`.
  Index measured_tf_count = 0;
  Index sample_count = 0;  ///< After subsampling.
  Diagnostics diagnostics;
};

/// GENIE3 on a preprocessed dataset. `request.input` is not read.
/// @throws InputError if no TF is measured or there are fewer than 3 samples
[[nodiscard]] Genie3Result compute_genie3(const Dataset& data, const Genie3Request& request = {},
                                          const RunContext& run = {});

/// `regwire genie3`.
[[nodiscard]] Result genie3(Genie3Request request, const RunContext& run = {});

}  // namespace regwire
