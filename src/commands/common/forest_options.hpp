#pragma once

#include <fmt/format.h>

#include "regwire/core/diagnostics.hpp"
#include "regwire/numeric/forest.hpp"
#include "regwire/preprocess/dataset.hpp"
#include "run/options.hpp"

// The options and the subsampling that `genie3` and `priorboost` share.
namespace regwire {

/// With two samples, every TF that varies gives the same split.
inline constexpr int min_forest_sample_count = 3;

inline const EnumNames<ForestKind> forest_kind_names{{ForestKind::boosted_stumps, "boost"},
                                                     {ForestKind::random_forest, "rf"},
                                                     {ForestKind::extra_trees, "et"}};

/// Adds the options `method`, `trees` and `candidates`. The first two fields may be optionals.
template <typename Kind, typename Count>
void describe_forest(Kind& method, Count& trees, std::optional<int>& candidates,
                     OptionList& options) {
  constexpr bool has_fixed_defaults = std::is_same_v<Count, int>;
  options.begin_section("Trees");
  options.add_choice(
      "method", method, forest_kind_names,
      std::string("Boosted stumps, random forests (the published GENIE3) or Extra-Trees") +
          (has_fixed_defaults ? "" : " (default: boost, or rf if trees or candidates is set)"));
  options
      .add("trees", trees,
           std::string("Trees per gene; more give a more stable ranking") +
               (has_fixed_defaults ? "" : fmt::format(" (default: {})", ForestOptions{}.trees)))
      .set_min(1);
  options
      .add("candidates", candidates,
           "TFs evaluated at each split (default: the square root of their number; for boost at "
           "least a tenth)")
      .set_min(1);
}

/// Adds the option `max_samples`.
void describe_max_samples(int& max_samples, OptionList& options);

/// Returns all genes in all samples, or in a seeded random subset of `max_samples`. The columns are
/// never PCA surrogates.
/// @param diagnostics receives a note if a subset is drawn
[[nodiscard]] Matrix subsample_expression(const Dataset& data, int max_samples,
                                          Diagnostics& diagnostics, const RunContext& run);

}  // namespace regwire
