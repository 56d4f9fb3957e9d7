#pragma once

#include "methods/activity/target_summation.hpp"
#include "regwire/methods/aucell.hpp"

namespace regwire {

/// `compute_aucell` for many blocks of samples on one network.
class AucellModel {
 public:
  AucellModel(const Strengths& network, const AucellOptions& options);

  [[nodiscard]] Matrix score_samples(ConstMatrixRef expression) const;
  [[nodiscard]] Matrix score_samples(const SparseColumns& columns) const;

 private:
  Index gene_count_;
  Index rank_cutoff_;
  TargetSummation summation_;  ///< Each TF's weights sum to 1.
  VectorD has_targets_;        ///< 1 or 0 for each TF.
};

}  // namespace regwire
