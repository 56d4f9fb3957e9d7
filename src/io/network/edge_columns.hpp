#pragma once

#include <optional>
#include <string_view>

#include "io/network/layouts.hpp"

namespace regwire {

/// The roles of the columns of an edge list. Each is a zero-based index, or -1 if there is none.
struct EdgeColumns {
  int source = -1;
  int target = -1;
  int sign = -1;    ///< Words, symbols or numbers.
  int weight = -1;  ///< Signed numbers that give only the sign, since `value` is another column.
  int stimulation = -1;  ///< With `inhibition`, OmniPath's two flags.
  int inhibition = -1;
  int value = -1;                       ///< Gives the confidence.
  std::optional<ValueMeaning> meaning;  ///< Of `value`, if its header or an option gives it.
  bool is_value_a_grade = false;
  bool has_ranks = false;
  bool direction_stated = false;  ///< See `Network::direction_stated`.
};

/// True if `fields` names the source and target columns, or a column that `options` selects.
[[nodiscard]] bool is_edge_header(const Names& fields, const NetworkReadOptions& options);

/// Returns the index of the conventional header of regulators in `fields`, or -1.
[[nodiscard]] int find_source_header(const Names& fields);

/// True if `name` is a conventional header of weights, signs or confidences.
[[nodiscard]] bool is_edge_value_header(std::string_view name);

/// @param header may be empty
/// @param head the first rows below the header
/// @throws InputError if there are not two columns of names
[[nodiscard]] EdgeColumns find_edge_columns(const Names& header, RowSpan head,
                                            const NetworkContext& context);

}  // namespace regwire
