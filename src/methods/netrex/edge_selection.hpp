#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "regwire/methods/netrex.hpp"

namespace regwire::netrex_detail {

struct EdgeStep {
  float strength = 0;
  float gain = 0;  ///< The decrease of the objective from strength 0, before any l0 price.
};

/// Minimises curvature/2 * s^2 - linear_coefficient * s + l1_price * |s| over |s| <= bound.
/// Thresholding the gain is exact even if the bound is tight; the paper's clip-then-threshold is
/// not.
[[nodiscard]] inline EdgeStep optimise_strength(float linear_coefficient, float curvature,
                                                float l1_price, float bound) {
  const float shrunk_coefficient = std::max(std::abs(linear_coefficient) - l1_price, 0.0F);
  const float magnitude = std::min(shrunk_coefficient / curvature, bound);
  return {std::copysign(magnitude, linear_coefficient),
          magnitude * (shrunk_coefficient - curvature * magnitude / 2)};
}

/// The prices of the objective, by whether an edge is in the prior. All 0 in the budget form.
class Prices {
 public:
  explicit Prices(const Sparsity& sparsity);
  [[nodiscard]] float get_l0_price(bool in_prior) const { return is_l1_ ? 0 : get_price(in_prior); }
  [[nodiscard]] float get_l1_price(bool in_prior) const { return is_l1_ ? get_price(in_prior) : 0; }

 private:
  [[nodiscard]] float get_price(bool in_prior) const {
    return in_prior ? prior_price_ : new_price_;
  }

  float prior_price_ = 0;
  float new_price_ = 0;
  bool is_l1_ = false;
};

/// A pair that may be an edge after this step.
struct Candidate {
  int gene = 0;
  int tf = 0;
  float strength = 0;
  float gain = 0;
  bool in_prior = false;
  /// The entry of `GeneGradient::cross`. Only the block solver sets it.
  float cross = 0;
};

/// Returns the candidates whose gain exceeds their price or ranks within their budget, in input
/// order. Ties are resolved in favour of the lower index.
[[nodiscard]] std::vector<Candidate> select_edges(const std::vector<Candidate>& candidates,
                                                  const Sparsity& sparsity);

/// `edges` are sorted by gene, then TF. Zero strengths are not stored.
[[nodiscard]] SparseMatrix to_strength_matrix(const std::vector<Candidate>& edges, Index gene_count,
                                              Index tf_count);

}  // namespace regwire::netrex_detail
