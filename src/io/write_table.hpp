#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "regwire/core/run_context.hpp"
#include "regwire/io/table.hpp"

namespace regwire {

/// Receives text in chunks, so that a large table is never stored as one string.
using TextSink = std::function<void(std::string_view)>;

struct TableStyle {
  char separator = '\t';
  bool header = true;  ///< Whether to write the column names.
};

/// Appends `text` to `line`, in quotes only if it contains `separator`, a quote or a line break.
void append_field(std::string& line, std::string_view text, char separator = '\t');

/// Writes numbers in the shortest form that round-trips, and NaN as `NA`.
void write_table(const Table& table, const TextSink& sink, const RunContext& run,
                 const TableStyle& style = {});
void write_matrix(const LabelledMatrix& matrix, const TextSink& sink, const RunContext& run,
                  const TableStyle& style = {});

/// `write_table` into a string.
[[nodiscard]] std::string to_text(const Table& table, const RunContext& run,
                                  const TableStyle& style = {});

/// Creates or truncates the file at `path`, and writes the text that `produce` passes to its sink.
/// @throws OutputError, for example if the disk is full
void write_file(const std::filesystem::path& path,
                const std::function<void(const TextSink&)>& produce);

}  // namespace regwire
