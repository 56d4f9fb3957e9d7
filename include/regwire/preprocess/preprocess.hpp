#pragma once

#include <map>
#include <memory>
#include <optional>
#include <vector>

#include "regwire/core/diagnostics.hpp"
#include "regwire/core/run_context.hpp"
#include "regwire/preprocess/dataset.hpp"
#include "regwire/preprocess/input_options.hpp"

namespace regwire {

/// The values that preprocessing used for the options that it resolves from the data.
struct PreprocessingSettings {
  Orientation orientation = Orientation::genes_in_rows;
  Transform transform = Transform::none;

  /// The content of the auxiliary inputs that were set, by option: "batch" (`sample`, `batch`),
  /// "aliases" (`name`, `alias`), "exclude" (`gene`), and "pseudobulk" (the columns of `groups`
  /// that aggregation uses). Passed back as inputs, these tables give the same dataset.
  std::map<std::string, Table> side_inputs;
};

struct PreprocessedData {
  Dataset dataset;
  PreprocessingSettings settings;
  Diagnostics diagnostics;
};

/// Reads the inputs, joins them by name and puts the expression on a log scale.
/// @param reference_genes gene names, such as the targets of a previous run, that determine the
///   orientation if there is no prior
/// @throws InputError, UsageError
[[nodiscard]] PreprocessedData preprocess(InputOptions input, const RunContext& run = {},
                                          const Names& reference_genes = {});

/// Restricts `data` to `samples`, and drops the genes and TFs that are constant in them.
/// @param diagnostics receives the dropped items
[[nodiscard]] Dataset select_samples(const Dataset& data, const std::vector<int>& samples,
                                     Diagnostics& diagnostics, const RunContext& run = {});

/// The rank and accuracy of a reduction of many samples or cells.
struct Reduction {
  Index component_count = 0;
  double variance_fraction = 0;  ///< Of the standardised genes, in the retained components.
};

/// The dense matrix that a method is fitted on.
struct ReducedExpression {
  /// Genes x columns. For streamed expression the columns are free of batch and depth effects. With
  /// `reduction` they are surrogates for the samples: a random rotation of the leading principal
  /// components, with each gene's mean and variance. Otherwise they are the samples.
  std::shared_ptr<const Matrix> values;
  std::optional<Reduction> reduction;
};

/// The rank to which `reduce_expression` reduces `data`, or nothing if it keeps the samples.
[[nodiscard]] std::optional<Index> choose_component_count(const Dataset& data);

/// Shares the values of `data` unless its expression is streamed.
/// @throws InputError if no gene varies
[[nodiscard]] ReducedExpression reduce_expression(const Dataset& data, const RunContext& run = {});

}  // namespace regwire
