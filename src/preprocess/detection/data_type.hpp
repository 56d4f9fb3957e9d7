#pragma once

#include <string>

#include "preprocess/detection/value_summary.hpp"
#include "regwire/preprocess/input_options.hpp"

namespace regwire {

/// How the values of an expression input are to be treated.
struct DataInterpretation {
  DataType data_type = DataType::bulk;
  /// For fold changes, `log` takes log2(x) without a pseudocount. For the other types, `counts` and
  /// `log` first set negative values to 0.
  Transform transform = Transform::none;
  bool is_sparse = false;  ///< Single cells in which 0 means "not detected".
  /// Single cells whose genes were standardised: each gene's minimum stands for "not detected".
  bool has_shifted_zeros = false;
  /// Multiplies linear values before the pseudocount is added, as for values in per cent.
  double unit_factor = 1;
  bool is_missing_unchanged = false;  ///< A missing fold change is one that was not significant.
  std::string description;            ///< Of the values, for the notes of the run.
};

/// Decides between counts, linear values, logarithms and fold changes, and between bulk samples and
/// single cells. `options.data_type` and `options.transform` override their part of the decision.
/// @throws InputError if the evidence conflicts, or contradicts an option
/// @throws UsageError if the two options conflict
[[nodiscard]] DataInterpretation detect_data_type(const ExpressionSummary& summary,
                                                  ContentHint hint, const Names& samples,
                                                  const InputOptions& options);

}  // namespace regwire
