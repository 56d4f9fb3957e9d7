#include "commands/activity/tf_tables.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "commands/common/name_lookup.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// A table without a header has its first record in the column names.
constexpr Index header_row = -1;

std::string get_field(const Column& column, Index row) {
  return row == header_row ? column.name : column.text(row);
}

/// The first column other than `excluded` that has the most fields among `names`.
const Column& find_matching_column(const Table& table, const Names& names, const Column* excluded) {
  return *std::ranges::max_element(table.columns, {}, [&](const Column& column) {
    Index match_count = 0;
    for (Index row = header_row; row < table.rows(); ++row) {
      match_count += find_name_ignoring_case(names, get_field(column, row)) >= 0 ? 1 : 0;
    }
    return &column == excluded ? -1 : match_count;
  });
}

/// The distinct pairs of a TF's index and its field in the column that best matches `labels`.
std::set<std::pair<int, std::string>> read_tf_labels(const TableInput& input, const char* option,
                                                     const Names& tfs, const Names& labels,
                                                     Diagnostics& diagnostics) {
  ReadLog log;
  const Table table = read_table(input, log);
  diagnostics.log_input(option, input.path, log);
  if (table.columns.size() < 2) {
    throw InputError(fmt::format("{}: `{}` requires a table with two columns, but it has {}",
                                 input.path, option, table.columns.size()));
  }
  const Column& tf_column = find_matching_column(table, tfs, nullptr);
  const Column& label_column = find_matching_column(table, labels, &tf_column);

  std::set<std::pair<int, std::string>> pairs;
  Names unknown_tfs;
  for (Index row = header_row; row < table.rows(); ++row) {
    if (const int tf = find_name_ignoring_case(tfs, get_field(tf_column, row)); tf >= 0) {
      pairs.emplace(tf, get_field(label_column, row));
    } else if (row != header_row) {
      unknown_tfs.push_back(get_field(tf_column, row));
    }
  }
  if (pairs.empty()) {
    throw InputError(fmt::format("{}: no column of `{}` contains any of the TFs ({})", input.path,
                                 option, format_name_list(tfs)));
  }
  if (!unknown_tfs.empty()) {
    diagnostics.warnings.push_back(
        fmt::format("{}: skipped the rows of TFs that are not in the network: {}", input.path,
                    format_name_list(unknown_tfs)));
  }
  return pairs;
}

}  // namespace

std::vector<FixedZero> read_zeros(const TableInput& input, const Dataset& data,
                                  Diagnostics& diagnostics) {
  std::set<std::pair<int, int>> pairs;
  for (const auto& [tf, name] :
       read_tf_labels(input, "zeros", data.tfs, data.samples, diagnostics)) {
    const int sample = find_name_ignoring_case(data.samples, name);
    if (sample < 0) {
      throw InputError(fmt::format("{}: '{}' is not among the samples ({})", input.path, name,
                                   format_name_list(data.samples)));
    }
    pairs.emplace(tf, sample);
  }
  std::vector<FixedZero> zeros;
  zeros.reserve(pairs.size());
  for (const auto& [tf, sample] : pairs) zeros.push_back({tf, sample});
  return zeros;
}

std::map<std::string, std::vector<int>> read_split(const TableInput& input, const Dataset& data,
                                                   Diagnostics& diagnostics) {
  std::map<std::string, std::vector<int>> subnetworks;
  for (const auto& [tf, name] : read_tf_labels(input, "split", data.tfs, {}, diagnostics)) {
    subnetworks[name].push_back(tf);
  }
  return subnetworks;
}

}  // namespace regwire
