#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"
#include "regwire/io/cell_source.hpp"
#include "regwire/io/input.hpp"
#include "regwire/io/table.hpp"
#include "regwire/io/text_options.hpp"

namespace regwire {

/// Another name for each item of an axis, such as the symbols beside Ensembl ids.
struct AlternativeNames {
  std::string origin;  ///< For messages, such as "column 2 ('gene_name')".
  Names names;         ///< An empty entry stands for the item's primary name.
};

/// What the names and the layout of an input reveal about its values.
enum class ContentHint {
  none,
  abundances,    ///< Counts or TPM from a quantifier such as salmon or STAR.
  fold_changes,  ///< Log fold changes or test statistics of differential expression.
  single_cells,  ///< The samples are named by nucleotide barcodes.
};

/// Expression before preprocessing. Names may repeat, and a missing value is NaN.
///
/// As an input with `orientation_known` false, it represents a data frame whose columns are `genes`
/// (unless all are empty), then `gene_annotations`, then the columns of `values`.
struct Expression {
  Names genes;
  Names samples;
  std::variant<Matrix, SparseSamples> values;  ///< Genes x samples.
  bool orientation_known = false;  ///< False for a plain table, whose rows may be the samples.
  Table sample_annotations{};      ///< One row per sample, such as AnnData's `obs`; may be empty.
  std::string index_name{};        ///< The header of the row names, which hints at the orientation.
  /// One row per gene, such as AnnData's `var`; may be empty. `read_expression` consumes it.
  Table gene_annotations{};
  std::vector<AlternativeNames> alternative_gene_names{};
  /// Only for a plain table, whose columns may be the genes.
  std::vector<AlternativeNames> alternative_sample_names{};
  ContentHint content_hint = ContentHint::none;
  /// If set, it supplies the matrix in blocks of cells, and `values` is empty.
  std::shared_ptr<const CellSource> cell_source{};
};

using ExpressionInput = Input<Expression>;

/// Whatever is not set is detected. An option that does not apply to the format is an error.
struct ExpressionReadOptions {
  std::string layer;     ///< The layer of an h5ad or loom file to read instead of the main matrix.
  bool use_raw = false;  ///< Read `raw` of an h5ad file.
  TextOptions text{};
  std::optional<Orientation> orientation{};  ///< Of a plain table; preprocessing applies it.
  std::string name_column{};  ///< The column of row names, by header or one-based number.
  /// An HDF5 file that stores at least this many entries cell by cell is not loaded: the result has
  /// a `cell_source` instead. If not set, every file is loaded.
  std::optional<Index> min_streamed_entry_count{};
};

/// Reads a file of any supported format, or applies the same rules for columns, gene names and
/// feature types to data in memory.
/// @param input data that no other `Input` shares are moved into the result
/// @param log receives the detected layout, the warnings and the checksum
/// @throws InputError if the data are invalid; UsageError if an option does not apply
[[nodiscard]] Expression read_expression(ExpressionInput input,
                                         const ExpressionReadOptions& options, ReadLog& log,
                                         const RunContext& run);

}  // namespace regwire
