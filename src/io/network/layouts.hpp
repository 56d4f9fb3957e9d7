#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/text/delimited_text_reader.hpp"
#include "regwire/io/network.hpp"

// One reader per network layout, for a file and for a table in memory.
namespace regwire {

/// The arguments of `read_network`.
struct NetworkContext {
  std::string_view path;
  const NetworkReadOptions& options;
  const Names& genes;
  NameIndex gene_index;  ///< Of `genes`.
  ReadLog& log;
  const RunContext& run;

  [[nodiscard]] bool is_measured(std::string_view name) const {
    return !name.empty() && gene_index.find(name) >= 0;
  }
  /// Returns the fraction of `rows` whose field in `column` is a measured gene.
  [[nodiscard]] double compute_measured_fraction(RowSpan rows, int column) const;
  /// @throws UsageError if an option selects a column, which the layout `input` does not have
  void reject_column_options(std::string_view input) const;

  /// Returns a name such as "prior_layout" for "layout".
  [[nodiscard]] std::string get_option_name(std::string_view suffix) const;
  /// Returns a name such as "sign_column" or "gold_sign_column" for "sign".
  [[nodiscard]] std::string get_column_option_name(std::string_view role) const;
};

/// @param header may be empty
/// @param head the first rows of `body` or `table`
[[nodiscard]] Network read_edge_list(const DelimitedTextReader& body, const Names& header,
                                     RowSpan head, const NetworkContext& context);
[[nodiscard]] Network read_edge_list(const Table& table, const Names& header, RowSpan head,
                                     const NetworkContext& context);

/// CellOracle's base networks have one row per peak, and the peak's gene in this column.
inline constexpr std::string_view peak_gene_column = "gene_short_name";

[[nodiscard]] Network read_network_matrix(const DelimitedTextReader& reader,
                                          const NetworkContext& context);
[[nodiscard]] Network read_network_matrix(const Table& table, const NetworkContext& context);

/// Reads GMT or SIF: each row has a regulator, a description or relation, and any number of
/// targets.
[[nodiscard]] Network read_target_lists(DelimitedTextReader reader, NetworkLayout layout,
                                        const NetworkContext& context);

/// Converts a column in memory to names with distinct levels. A missing number is the empty name.
[[nodiscard]] TextColumn to_name_column(const Column& column);

/// Converts a column in memory to numbers; booleans are 1 and 0.
/// @throws InputError naming `path` and the first other value
[[nodiscard]] std::vector<double> to_number_column(const Column& column, std::string_view path);

}  // namespace regwire
