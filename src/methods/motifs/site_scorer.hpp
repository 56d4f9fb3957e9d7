#pragma once

#include <cstdint>
#include <vector>

#include "regwire/methods/motif_scan.hpp"

namespace regwire {

/// The scores and p-values of one motif's sites. The null distribution is exact, by dynamic
/// programming (Staden 1989), for log-odds that are rounded to 0.01 bits.
class SiteScorer {
 public:
  /// @param ratios positions x 4 likelihood ratios against a background with `gc_fraction`
  SiteScorer(const MatrixD& ratios, double gc_fraction);

  /// Sets the score and the p-value of `site`, which must contain only A, C, G and T.
  /// @param words those of the site's segment
  void score_site(const std::uint16_t* words, MotifSite& site) const;

 private:
  MatrixD log_odds_;
  Eigen::Array<int, Eigen::Dynamic, 4> steps_;  ///< Rounded log-odds above each position's minimum.
  std::vector<double> upper_tails_;             ///< By the sum of `steps_`.
};

}  // namespace regwire
