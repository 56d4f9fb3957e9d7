#pragma once

#include <string>

#include "commands/common/loaded_run.hpp"
#include "regwire/workflow/commands/explain.hpp"

namespace regwire {

/// A weighted sum over the samples of the dataset.
struct SampleContrast {
  VectorD weights;
  std::string label;        ///< Completes "the activity of TF ...".
  std::string column{};     ///< For a contrast of groups: the annotation column that was used.
  std::string reference{};  ///< For a contrast of groups: the subtracted group.
};

/// The mean of `request.group` minus that of `request.reference`.
[[nodiscard]] SampleContrast make_group_contrast(const ExplainRequest& request,
                                                 const LoadedRun& loaded, Diagnostics& diagnostics);

/// The mean of `request.sample` minus that of `request.against`.
[[nodiscard]] SampleContrast make_named_sample_contrast(const ExplainRequest& request,
                                                        const LoadedRun& loaded);

/// The weights under which the activities of `tf` sum to their standard deviation.
[[nodiscard]] SampleContrast make_deviation_contrast(const LoadedRun& loaded, int tf);

}  // namespace regwire
