#pragma once

#include <array>
#include <functional>
#include <span>
#include <stdexcept>
#include <string_view>

#include "methods/infer/gene_clusters.hpp"

// To add a source, write its `prepare` function and list it in `evidence_sources`. The model and
// evidence.tsv then include it. No feature may depend on whether its own pair is in the prior.
namespace regwire::inference {

/// Sets each of `features` to a `rows` x TFs matrix. All `rows` are in the same `get_row_fold`.
using FeatureFunction =
    std::function<void(const std::vector<int>& rows, std::span<Matrix> features)>;

struct EvidenceSource {
  std::string_view name;  ///< Its column in evidence.tsv.
  int feature_count;
  /// The returned function may refer to `clusters`.
  FeatureFunction (*prepare)(const GeneClusters& clusters, const RunContext& run);
};

/// The prior assigns the TF to the gene's nearest neighbours.
struct VoteFeature {
  enum : std::uint8_t { log_fraction, sqrt_fraction, log_count, count };
};
[[nodiscard]] FeatureFunction prepare_votes(const GeneClusters& clusters, const RunContext& run);

/// The gene resembles the mean of the TF's other targets. Absolute values detect repression.
struct RegulonFeature {
  enum : std::uint8_t {
    leading,
    leading_absolute,
    leading_scaled,  ///< Divided by the root mean square of the gene's cosines with all TFs.
    whitened,
    whitened_absolute,
    whitened_gap,  ///< Minus the gene's largest cosine with any TF.
    partially_whitened,
    partially_whitened_absolute,
    oriented,  ///< Targets with the TF's minority sign enter the mean negated.
    oriented_absolute,
    count
  };
};
[[nodiscard]] FeatureFunction prepare_regulon_cosines(const GeneClusters& clusters,
                                                      const RunContext& run);

/// The gene correlates with the TF's NetREX activity, fitted on the other folds of genes.
struct NetrexFeature {
  enum : std::uint8_t { marginal, marginal_absolute, partial, partial_absolute, count };
};
[[nodiscard]] FeatureFunction prepare_netrex_correlations(const GeneClusters& clusters,
                                                          const RunContext& run);

/// The gene resembles the TF's own mRNA.
struct MrnaFeature {
  enum : std::uint8_t { cosine, cosine_absolute, count };
};
[[nodiscard]] FeatureFunction prepare_mrna_cosines(const GeneClusters& clusters,
                                                   const RunContext& run);

inline constexpr std::array evidence_sources{
    EvidenceSource{"neighbours", VoteFeature::count, &prepare_votes},
    EvidenceSource{"regulon", RegulonFeature::count, &prepare_regulon_cosines},
    EvidenceSource{"netrex", NetrexFeature::count, &prepare_netrex_correlations},
    EvidenceSource{"tf_mrna", MrnaFeature::count, &prepare_mrna_cosines}};

inline constexpr int feature_count = [] {
  int count = 0;
  for (const EvidenceSource& source : evidence_sources) count += source.feature_count;
  return count;
}();

/// The index, among all features, of `feature` of the source `source_name`.
[[nodiscard]] consteval int get_feature_index(std::string_view source_name, int feature) {
  for (const EvidenceSource& source : evidence_sources) {
    if (source.name == source_name) return feature;
    feature += source.feature_count;
  }
  throw std::logic_error("unknown evidence source");
}

/// The fold of `row`, for sources that are fitted on the other folds.
[[nodiscard]] int get_row_fold(int row);

/// Per edge: 1 if it has its TF's majority sign, -1 if the minority sign, 0 if it has no sign.
[[nodiscard]] Vector compute_relative_signs(const Labels& labels);

}  // namespace regwire::inference
