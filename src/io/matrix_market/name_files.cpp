#include "io/matrix_market/name_files.hpp"

#include <algorithm>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "core/indices.hpp"
#include "io/text/column_reader.hpp"
#include "io/text/header_names.hpp"
#include "io/text/matrix_columns.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;

// Each list is in order of preference.
constexpr Keywords gene_file_words{"features", "genes", "gene", "feature", "genenames", "var"};
constexpr Keywords cell_file_words{"barcodes",  "barcode", "cells",   "cell",
                                   "cellnames", "obs",     "samples", "metadata"};
constexpr Keywords row_file_words{"rows", "row", "rownames"};
constexpr Keywords column_file_words{"cols", "col", "columns", "colnames"};

fs::path remove_gzip_extension(const fs::path& path) {
  return path.extension() == ".gz" ? path.parent_path() / path.stem() : path;
}

Index count_shared_words(const fs::path& first, const fs::path& second) {
  const Names words = split_words(first.filename().string());
  const Names other_words = split_words(second.filename().string());
  return std::ranges::mismatch(words, other_words).in1 - words.begin();
}

/// Lists the text files beside `matrix`, except those whose names are closer to another matrix's.
std::vector<fs::path> list_text_files(const fs::path& matrix) {
  std::vector<fs::path> text_files;
  std::vector<fs::path> matrices;
  for (const auto& entry :
       fs::directory_iterator(matrix.has_parent_path() ? matrix.parent_path() : ".")) {
    const fs::path path = matrix.parent_path() / entry.path().filename();
    if (path.filename().string().starts_with('.') || !entry.is_regular_file()) continue;
    if (has_matrix_extension(path)) matrices.push_back(path);
    if (is_one_of(remove_gzip_extension(path).extension().string(),
                  {".tsv", ".txt", ".csv", ".tab", ".mtx_rows", ".mtx_cols"})) {
      text_files.push_back(path);
    }
  }
  std::erase_if(text_files, [&](const fs::path& path) {
    const Index shared_count = count_shared_words(path, matrix);
    const bool has_plain_copy =
        path.extension() == ".gz" && fs::exists(remove_gzip_extension(path));
    return has_plain_copy || std::ranges::any_of(matrices, [&](const fs::path& other) {
             return count_shared_words(path, other) > shared_count;
           });
  });
  return text_files;
}

/// Returns the words of the name of `path` after the prefix that it shares with `matrix`, which may
/// be "cells_x_genes". If the prefix has the only word for an axis, it returns all words.
Names get_distinguishing_words(const fs::path& path, const fs::path& matrix) {
  const Names words = split_words(path.filename().string());
  Names suffix(words.begin() + count_shared_words(path, matrix), words.end());
  const auto is_axis_word = [](const std::string& word) {
    return std::ranges::any_of(
        std::array{gene_file_words, cell_file_words, row_file_words, column_file_words},
        [&](Keywords keywords) { return is_one_of(word, keywords); });
  };
  return std::ranges::any_of(suffix, is_axis_word) ? suffix : words;
}

/// Returns the `files` with one of `keywords` in their names that share the longest prefix with
/// `matrix`.
std::vector<fs::path> select_axis_files(const std::vector<fs::path>& files, const fs::path& matrix,
                                        Keywords keywords) {
  std::vector<std::tuple<Index, Index, std::size_t, fs::path>> ranked_files;
  for (const fs::path& path : files) {
    const Index keyword_rank =
        std::ranges::find_first_of(keywords, get_distinguishing_words(path, matrix)) -
        keywords.begin();
    if (keyword_rank == std::ssize(keywords)) continue;
    ranked_files.emplace_back(-count_shared_words(path, matrix), keyword_rank,
                              remove_gzip_extension(path).string().size(), path);
  }
  std::ranges::sort(ranked_files);
  std::vector<fs::path> selected;
  for (const auto& [prefix_rank, keyword_rank, name_length, path] : ranked_files) {
    if (prefix_rank == std::get<0>(ranked_files.front())) selected.push_back(path);
  }
  return selected;
}

/// Names may contain commas and spaces, so these separate fields only in a CSV or quoted file.
char select_name_separator(const fs::path& path, std::string_view text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  if (line.contains('\t')) return '\t';
  if (remove_gzip_extension(path).extension() == ".csv" || line.contains("\",\"")) {
    return line.contains(';') && !line.contains(',') ? ';' : ',';
  }
  return line.starts_with('"') ? ' ' : '\t';
}

/// A list that is too long by one must not lose its first name, so a header has to look like one.
bool has_name_header(RowSpan head) {
  const auto is_column_name = [](const std::string& field) {
    return (!field.empty() && is_index_header(field)) || is_one_of(field, {"x", "0", "V1"}) ||
           has_word(field, {"id", "ids", "name", "names", "symbol", "symbols", "ensembl", "barcode",
                            "barcodes", "cells", "features"});
  };
  const auto has_digit = [](const Row& row) { return std::ranges::any_of(row[0], is_digit); };
  return std::ranges::any_of(head.front().fields, is_column_name) ||
         (!has_digit(head.front()) && std::ranges::all_of(head.subspan(1), has_digit));
}

}  // namespace

bool has_matrix_extension(const fs::path& path) {
  return remove_gzip_extension(path).extension() == ".mtx";
}

NameFiles find_name_files(const fs::path& matrix) {
  const std::vector<fs::path> text_files = list_text_files(matrix);
  NameFiles files{select_axis_files(text_files, matrix, gene_file_words),
                  select_axis_files(text_files, matrix, cell_file_words)};
  // Such as gene_metadata.csv.
  std::erase_if(files.cells,
                [&](const fs::path& path) { return std::ranges::contains(files.genes, path); });
  NameFiles positional_files{select_axis_files(text_files, matrix, row_file_words),
                             select_axis_files(text_files, matrix, column_file_words), true};
  if (!positional_files.genes.empty() && !positional_files.cells.empty()) return positional_files;
  if (!files.genes.empty() && !files.cells.empty()) return files;
  throw InputError(fmt::format("there is no file of {} beside {}, plain or gzipped",
                               files.genes.empty() ? "gene names, such as features.tsv,"
                                                   : "cell names, such as barcodes.tsv,",
                               matrix.filename().string()));
}

Table read_name_table(const fs::path& path, const std::array<Index, 2>& dimensions,
                      const RunContext& run) {
  ReadLog unused_log;
  DelimitedTextReader reader(path.string(), unused_log, run);
  reader.dialect.separator = select_name_separator(path, reader.remaining());
  const std::vector<Row> head = reader.peek_head();
  if (head.empty()) return {};
  const Index row_count = count_rows(reader.split_into_blocks(reader.remaining().size(), run));
  Names header;
  int width = head.front().width();
  if (head.size() > 1 && std::ranges::contains(dimensions, row_count - 1) &&
      has_name_header(head)) {
    header = reader.validate_names(head.front());
    reader.skip_past(head.front());
    // R omits the header field of the row names.
    if (header.size() + 1 == head[1].fields.size()) header.insert(header.begin(), "");
    width = static_cast<int>(header.size());
  }
  header.resize(std::clamp<std::size_t>(width, 1, max_text_column_count));
  ColumnSelection selection{.file_columns = make_index_range(std::ssize(header))};
  for (const std::string& name : header) selection.schema.add(name, TextColumn{});
  return read_columns(reader, selection, run);
}

}  // namespace regwire
