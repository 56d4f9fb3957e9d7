#pragma once

#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

namespace regwire::inference {

/// Genes in three scalings of their principal components, as rows of unit length. Whitening keeps
/// a few global trends from dominating every correlation.
struct Profiles {
  Matrix leading;             ///< The leading components, almost whitened.
  Matrix whitened;            ///< All components, whitened with a ridge.
  Matrix partially_whitened;  ///< All components; the large ones still dominate.

  /// `membership * profiles`, normalised: one profile per row of `membership`.
  [[nodiscard]] Profiles combine_rows(const SparseMatrix& membership) const;
};

struct Embedding {
  /// The gene of each profile. The order depends only on the values, so that no fold, random draw
  /// or tie depends on gene names or input order.
  std::vector<int> genes;
  Profiles profiles;
  Vector levels{};      ///< Per profile: the mean expression.
  Vector deviations{};  ///< Per profile: its standard deviation.
};

/// @param expression genes x samples
[[nodiscard]] Embedding embed_genes(ConstMatrixRef expression, const RunContext& run);

}  // namespace regwire::inference
