#include "commands/common/activity_inputs.hpp"

#include "methods/activity/prior_weights.hpp"

namespace regwire {

SparseMatrix get_prior_weights(const Dataset& data) {
  std::vector<const SparseMatrix*> confidences;
  confidences.reserve(data.priors.size());
  for (const Prior& prior : data.priors) confidences.push_back(&prior.confidences);
  return combine_priors(confidences, data.signs);
}

Baseline choose_baseline(const Dataset& data) {
  const bool is_relative = data.data_type == DataType::fold_change || data.samples.size() == 1;
  return is_relative ? Baseline::zero : Baseline::mean;
}

VectorD find_role_flips(const Dataset& data, const Strengths& weights,
                        const std::vector<int>& tfs) {
  VectorD flips = VectorD::Ones(weights.cols());
  if (data.tf_roles.empty()) return flips;
  const VectorD weight_sums = weights.transpose() * VectorD::Ones(weights.rows());
  for (Index column = 0; column < flips.size(); ++column) {
    if (data.tf_roles[tfs[column]] * weight_sums[column] < 0) flips[column] = -1;
  }
  return flips;
}

}  // namespace regwire
