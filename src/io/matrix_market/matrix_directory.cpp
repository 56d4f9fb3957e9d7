#include "io/matrix_market/matrix_directory.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/expression/gene_names.hpp"
#include "io/file_content.hpp"
#include "io/limits.hpp"
#include "io/matrix_market/matrix_market.hpp"
#include "io/matrix_market/name_files.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;

/// A plain and a gzipped file of the same name count as one matrix.
fs::path find_matrix_file(const fs::path& directory) {
  std::set<std::string> names;
  for (const auto& entry : fs::directory_iterator(directory)) {
    const std::string name = entry.path().filename().string();
    if (!name.starts_with('.') && has_matrix_extension(name)) {
      names.insert(name);
    }
  }
  for (const std::string& name : std::set(names)) names.erase(name + ".gz");
  if (names.size() == 1) return directory / *names.begin();
  if (!names.empty()) {
    throw InputError(fmt::format("the directory has several matrices; pass the path of one: {}",
                                 fmt::join(names, ", ")));
  }
  if (fs::exists(directory / ".zgroup") || fs::exists(directory / "zarr.json")) {
    throw InputError(
        "this is a Zarr store; write it as h5ad, or pass the AnnData object in Python");
  }
  throw InputError(
      "the directory has no matrix.mtx; pass a file, or a 10x directory such as "
      "filtered_feature_bc_matrix");
}

fs::path resolve_matrix_path(const fs::path& path) {
  return fs::is_directory(path) ? find_matrix_file(path) : path;
}

/// The columns that describe one axis, and the files that they came from.
struct AxisTable {
  Table table;
  std::vector<fs::path> files;
};

/// Reads the first of `files` whose length is one of `dimensions`, or else the first, so that the
/// matrix reader reports the mismatch. Later files of one column each are appended to a file of one
/// column, since kallisto writes the ids and the symbols separately.
AxisTable read_axis_table(const std::vector<fs::path>& files,
                          const std::array<Index, 2>& dimensions, const RunContext& run) {
  AxisTable axis;
  for (const fs::path& file : files) {
    Table table = read_name_table(file, dimensions, run);
    const bool is_complete = std::ranges::contains(dimensions, axis.table.rows());
    if (axis.files.empty() || (!is_complete && std::ranges::contains(dimensions, table.rows()))) {
      axis = {std::move(table), {file}};
    } else if (table.columns.size() == 1 && table.rows() == axis.table.rows()) {
      axis.table.columns.push_back(std::move(table.columns.front()));
      axis.files.push_back(file);
    }
    if (axis.table.columns.size() > 1 && std::ranges::contains(dimensions, axis.table.rows()))
      break;
  }
  return axis;
}

bool has_header(const Table& table) {
  return std::ranges::any_of(table.columns,
                             [](const Column& column) { return !column.name.empty(); });
}

void set_genes(Table table, Expression& expression) {
  check_name_count(table.rows(), max_container_genes, "features");
  if (!has_header(table)) {
    const Names default_names{"id", "name", "feature_type"};  // As in a 10x h5 file.
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      table.columns[index].name =
          index < default_names.size() ? default_names[index] : std::to_string(index + 1);
    }
  }
  const Column& names = table.columns[std::max(0, find_gene_name_column(table))];
  expression.genes = names.to_strings();
  expression.index_name = names.name;
  expression.gene_annotations = std::move(table);
}

void set_cells(Table table, Expression& expression) {
  check_name_count(table.rows(), max_container_cells, "barcodes");
  if (!has_header(table) || table.columns.size() == 1) {
    expression.samples = table.columns.front().to_strings();
    return;
  }
  expression.samples = extract_cell_names(table, table.rows());
  std::erase_if(table.columns, [](const Column& column) { return column.name.empty(); });
  expression.sample_annotations = std::move(table);
}

bool has_barcodes(const AxisTable& axis) {
  return !axis.table.columns.empty() && are_cell_barcodes(axis.table.columns.front().to_strings());
}

}  // namespace

std::vector<fs::path> list_matrix_files(const fs::path& path) {
  std::vector<fs::path> files{resolve_matrix_path(path)};
  const NameFiles name_files = find_name_files(files.front());
  files.append_range(name_files.genes);
  files.append_range(name_files.cells);
  return files;
}

Expression read_matrix_directory(const fs::path& path, ReadLog& log, const RunContext& run) {
  const fs::path matrix = resolve_matrix_path(path);
  const NameFiles name_files = find_name_files(matrix);
  const std::array<Index, 2> dimensions = read_matrix_dimensions(matrix);
  AxisTable genes = read_axis_table(name_files.genes, dimensions, run);
  AxisTable cells = read_axis_table(name_files.cells, dimensions, run);
  bool has_cell_rows = to_keyword(matrix.filename().string()).contains("cellsxgenes");
  if (name_files.are_positional) {
    has_cell_rows = has_barcodes(genes);
    if (has_cell_rows) std::swap(genes, cells);
  }
  Expression expression{.orientation_known = !name_files.are_positional || has_barcodes(cells)};
  set_genes(std::move(genes.table), expression);
  set_cells(std::move(cells.table), expression);
  const CellShape shape{std::ssize(expression.genes), std::ssize(expression.samples)};
  expression.values = read_matrix_market(matrix, shape, has_cell_rows, run);

  std::vector<fs::path> files{matrix};
  files.append_range(genes.files);
  files.append_range(cells.files);
  log.checksum = compute_file_checksum(files, run);
  Names file_names;
  for (const fs::path& file : files) file_names.push_back(file.filename().string());
  log.notes.push_back(fmt::format("{}: {} features x {} cells", fmt::join(file_names, ", "),
                                  shape.gene_count, shape.cell_count));
  return expression;
}

}  // namespace regwire
