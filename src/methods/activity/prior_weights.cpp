#include "methods/activity/prior_weights.hpp"

#include <algorithm>
#include <cmath>

#include "methods/activity/regulons.hpp"

namespace regwire {
namespace {

/// A prior with ten times larger regulons gets 0.4 times the norm. On perturbation signatures with
/// a curated, a ChIP and a motif prior, ratios from 0.3 to 0.6 scored alike.
constexpr double regulon_size_exponent = 0.4;

Strengths scale_to_unit_maximum(const SparseMatrix& confidences) {
  Strengths weights = confidences.cast<double>();
  weights.makeCompressed();
  weights.coeffs() /= weights.coeffs().maxCoeff();
  return weights;
}

/// The mean effective target count, (sum w)^2 / sum w^2, of the TFs that have targets.
double compute_mean_regulon_size(const Strengths& weights) {
  const Eigen::ArrayXd sizes = count_effective_targets(weights);
  return sizes.sum() / static_cast<double>((sizes > 0).count());
}

/// Down-weights the genes that many TFs bind, and gives each regulon a norm of at most 1.
void balance_regulons(Strengths& weights, double degree_exponent) {
  weights = weight_by_degree(weights, degree_exponent);
  normalise_regulons(weights);
  scale_regulons(weights, (count_regulon_targets(weights) / min_reliable_targets).min(1.0).sqrt());
}

}  // namespace

SparseMatrix combine_priors(const std::vector<const SparseMatrix*>& confidences,
                            const SparseMatrix& signs) {
  std::vector<Strengths> priors;
  std::vector<double> regulon_sizes;
  for (const SparseMatrix* prior : confidences) {
    if (prior->nonZeros() == 0) continue;
    priors.push_back(scale_to_unit_maximum(*prior));
    regulon_sizes.push_back(compute_mean_regulon_size(priors.back()));
  }
  Strengths edge_signs = signs.cast<double>();
  edge_signs.makeCompressed();
  Strengths combined = 0 * edge_signs;
  for (std::size_t index = 0; index < priors.size(); ++index) {
    const double size_ratio = std::ranges::min(regulon_sizes) / regulon_sizes[index];
    if (priors.size() > 1) balance_regulons(priors[index], (1 - size_ratio) / 2);
    combined += std::pow(size_ratio, regulon_size_exponent) * priors[index];
  }

  const Eigen::ArrayXd sign_sums = sum_by_regulon(edge_signs, edge_signs.coeffs());
  for (Index edge = 0; edge < combined.nonZeros(); ++edge) {
    double sign = edge_signs.valuePtr()[edge];
    if (sign == 0 && priors.size() > 1) sign = sign_sums[edge_signs.innerIndexPtr()[edge]];
    if (sign < 0) combined.valuePtr()[edge] *= -1;
  }
  return combined.cast<float>();
}

}  // namespace regwire
