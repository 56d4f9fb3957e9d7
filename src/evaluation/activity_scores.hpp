#pragma once

#include <vector>

#include "evaluation/perturbations.hpp"
#include "regwire/io/network.hpp"

namespace regwire {

/// For each scored perturbation, the fraction of other TFs that the perturbed TF outranks.
struct ActivityScores {
  Names samples;
  Names tfs;
  std::vector<double> directed;    ///< By activity times direction; NaN if that is unknown.
  std::vector<double> undirected;  ///< By absolute activity.
  Index ranked_tf_count = 0;
  Index missing_activity_count = 0;  ///< Perturbations of a TF that is not ranked; they score 0.5.
  Index missing_sample_count = 0;    ///< Perturbations that are skipped, as their sample is absent.
};

/// Ranks the TFs within each perturbed sample, after standardising each TF over the samples.
/// @param activities TFs x samples
/// @param prior may be null
/// @throws InputError if no perturbation can be scored
[[nodiscard]] ActivityScores score_activities(const LabelledMatrix& activities,
                                              const Perturbations& perturbations,
                                              const Network* prior);

}  // namespace regwire
