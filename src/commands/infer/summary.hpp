#pragma once

#include "regwire/methods/infer.hpp"
#include "regwire/preprocess/dataset.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Adds the summary, the warnings and the statistics of `run.json`.
void add_infer_summary(const Dataset& data, const InferredNetwork& network,
                       const InferOptions& options, Result& result);

}  // namespace regwire
