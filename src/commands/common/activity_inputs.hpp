#pragma once

#include "regwire/methods/activity.hpp"
#include "regwire/preprocess/dataset.hpp"

// What every activity method takes from a dataset.
namespace regwire {

/// `combine_priors` of the dataset's priors: genes x TFs, with the sparsity pattern of
/// `data.pattern`.
[[nodiscard]] SparseMatrix get_prior_weights(const Dataset& data);

/// Zero for fold changes and for a single sample, and otherwise the mean.
[[nodiscard]] Baseline choose_baseline(const Dataset& data);

/// For each column of `weights`, -1 if the sum of its weights contradicts the TF's role in
/// `data.tf_roles`, and otherwise 1. An activator's targets must go up with its activity, and a
/// repressor's down.
/// @param tfs the dataset's index of each column
[[nodiscard]] VectorD find_role_flips(const Dataset& data, const Strengths& weights,
                                      const std::vector<int>& tfs);

}  // namespace regwire
