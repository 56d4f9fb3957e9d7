#include <filesystem>

#include <fmt/format.h>

#include "io/expression/expression_table.hpp"
#include "io/expression/features.hpp"
#include "io/expression/gene_names.hpp"
#include "io/hdf5/hdf5_formats.hpp"
#include "io/inapplicable_options.hpp"
#include "io/matrix_market/matrix_directory.hpp"
#include "io/matrix_market/matrix_market.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/io/expression.hpp"

namespace regwire {
namespace {

Expression read_hdf5_expression(const std::string& path, const ExpressionReadOptions& options,
                                ReadLog& log, const RunContext& run) {
  auto [expression, matrix] = open_hdf5_expression(path, options, log);
  if (options.min_streamed_entry_count) {
    expression.cell_source = open_cell_source(matrix, *options.min_streamed_entry_count, path);
  }
  if (!expression.cell_source) expression.values = read_hdf5_matrix(matrix, run);
  log.checksum = compute_file_checksum({path}, run);
  return std::move(expression);
}

/// Returns nothing if `path` is neither a directory, a Matrix Market file nor an HDF5 file.
std::optional<Expression> read_container(const std::string& path,
                                         const ExpressionReadOptions& options, ReadLog& log,
                                         const RunContext& run) try {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored) || is_matrix_market_file(path)) {
    reject_matrix_options(options, "a Matrix Market file");
    reject_text_options(options.text, "a Matrix Market file");
    return read_matrix_directory(path, log, run);
  }
  if (is_hdf5_file(path)) {
    reject_text_options(options.text, "an HDF5 file");
    return read_hdf5_expression(path, options, log, run);
  }
  if (const std::string signature = read_file_signature(path);
      signature.starts_with("\x89HDF") || signature.starts_with("MuData (")) {
    throw InputError("this is a gzipped or truncated HDF5 file; decompress it with gunzip first");
  }
  return std::nullopt;
} catch (const InputError& error) {
  throw InputError(fmt::format("{}: {}", path, error.what()));
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(fmt::format("cannot read {}: {}", path, error.code().message()));
} catch (const std::bad_alloc&) {
  throw InputError(fmt::format("out of memory while reading {}", path));
}

Expression read_expression_file(const std::string& path, const ExpressionReadOptions& options,
                                ReadLog& log, const RunContext& run) {
  if (std::optional<Expression> expression = read_container(path, options, log, run)) {
    apply_gene_annotations(*expression, options.name_column, path, log);
    return std::move(*expression);
  }
  reject_matrix_options(options, "a text file");
  return read_text_expression(path, options, log, run);
}

void check_annotation_shape(const Expression& expression, std::string_view label) {
  const Index row_count =
      expression.cell_source
          ? expression.cell_source->row_count()
          : std::visit([](const auto& values) { return values.rows(); }, expression.values);
  const Table& annotations = expression.gene_annotations;
  if (row_count == std::ssize(expression.genes) &&
      (annotations.columns.empty() || annotations.rows() == row_count)) {
    return;
  }
  throw InputError(fmt::format(
      "{}: shape mismatch: the matrix has {} rows, but there are {} gene names and {} annotations",
      label, row_count, expression.genes.size(), annotations.rows()));
}

Expression read_expression_in_memory(Expression expression, const ExpressionReadOptions& options,
                                     std::string_view label, ReadLog& log) {
  reject_text_options(options.text, "data in memory");
  // The caller has selected the matrix of an AnnData object already.
  if (!expression.orientation_known) reject_matrix_options(options, "a data frame");
  if (!expression.orientation_known && !expression.cell_source &&
      std::holds_alternative<Matrix>(expression.values)) {
    return read_data_frame(std::move(expression), options, label, log);
  }
  check_annotation_shape(expression, label);
  apply_gene_annotations(expression, options.name_column, label, log);
  return expression;
}

}  // namespace

Expression read_expression(ExpressionInput input, const ExpressionReadOptions& options,
                           ReadLog& log, const RunContext& run) {
  if (options.use_raw && !options.layer.empty()) {
    throw UsageError("`layer` and `use_raw` exclude each other");
  }
  const std::shared_ptr<Expression> data = std::move(input.data);
  Expression expression =
      !data ? read_expression_file(input.path, options, log, run)
            : read_expression_in_memory(
                  data.use_count() == 1 ? Expression(std::move(*data)) : Expression(*data), options,
                  input.path, log);
  resolve_gene_names(expression, !options.name_column.empty(), log);
  if (are_cell_barcodes(expression.samples) ||
      (!expression.orientation_known && are_cell_barcodes(expression.genes))) {
    expression.content_hint = ContentHint::single_cells;
  }
  return expression;
}

}  // namespace regwire
