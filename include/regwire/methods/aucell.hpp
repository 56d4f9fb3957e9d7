#pragma once

#include "regwire/methods/activity.hpp"

namespace regwire {

struct AucellOptions {
  /// The fraction of each sample's ranked genes over which the recovery curve is integrated.
  double auc_threshold = 0.05;
};

/// AUCell (Aibar et al. 2017), normalised as in pySCENIC. With k = round(`auc_threshold` * genes)
/// and ranks r from 1, a TF scores sum(w * max(0, k - r)) / (k * sum(w)) over its targets. Tied
/// genes get the mean over their possible ranks, which is pySCENIC's expected value.
/// @param expression genes x samples
/// @param network genes x TFs, with positive weights w. A TF without edges gets 0.
/// @return TFs x samples
/// @throws InputError if k is below 2
[[nodiscard]] Matrix compute_aucell(ConstMatrixRef expression, const Strengths& network,
                                    const AucellOptions& options = {});

}  // namespace regwire
