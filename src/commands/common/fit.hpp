#pragma once

#include <functional>

#include "commands/common/input_options.hpp"
#include "regwire/preprocess/preprocess.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// Adds the input options of a fitting command: those of `describe_inputs`, and `by`.
void describe_fit_inputs(InputOptions& input, RegulatorSource regulators, OptionList& options);

/// Writes the diagnostics and the resolved settings of preprocessing to `result`.
void record_preprocessing(const PreprocessedData& preprocessed, Result& result);

/// Writes the rank and the retained variance to `result`, if the samples were reduced.
void record_reduction(const std::optional<Reduction>& reduction, const Dataset& data,
                      Result& result);

/// Fits a method to `data`, and adds its tables to `result`.
using FitFunction = std::function<void(const Dataset& data, Result& result)>;

/// Preprocesses the inputs and calls `fit`: once, or with `by` once for each group of samples.
[[nodiscard]] Result preprocess_and_fit(InputOptions input, const RunContext& run,
                                        const FitFunction& fit);

}  // namespace regwire
