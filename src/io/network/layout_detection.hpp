#pragma once

#include <optional>

#include "io/network/layouts.hpp"

// In these functions, `head` is the first rows of a file or table.
namespace regwire {

/// @param body the rows below `header`
[[nodiscard]] bool is_network_matrix(const Names& header, RowSpan body);

/// True if `path` ends in `extension`, possibly followed by ".gz".
[[nodiscard]] bool has_extension(std::string_view path, std::string_view extension);

/// Returns GMT or SIF if the extension or the rows indicate it.
[[nodiscard]] std::optional<NetworkLayout> detect_list_layout(RowSpan head,
                                                              const NetworkContext& context);

/// Returns the index of the row that has the conventional column names of an edge list.
[[nodiscard]] std::optional<std::size_t> find_edge_header(RowSpan head,
                                                          const NetworkReadOptions& options);

/// True if the first row of an edge list is a header with unconventional names.
[[nodiscard]] bool has_unrecognised_header(RowSpan head);

}  // namespace regwire
