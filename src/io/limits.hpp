#pragma once

#include <cstdint>
#include <string_view>

namespace regwire {

inline constexpr std::int64_t max_text_bytes = std::int64_t{32} << 30;  ///< After decompression.
inline constexpr std::int64_t max_text_columns = 2'000'000;
inline constexpr std::int64_t max_text_rows = 500'000'000;
inline constexpr std::int64_t max_dense_values = 4'000'000'000;
inline constexpr std::int64_t max_name_bytes = 10'000;
inline constexpr std::int64_t max_container_genes = 2'000'000;
inline constexpr std::int64_t max_container_cells = 20'000'000;
/// Below the largest `int`, which is the index type of sparse matrices.
inline constexpr std::int64_t max_sparse_entries = 2'000'000'000;

/// @throws InputError naming `label` if a dense matrix of this shape exceeds `max_dense_values`
void check_dense_size(std::string_view label, std::int64_t row_count, std::int64_t column_count);

/// @param noun what is counted, such as "genes"
/// @throws InputError unless `count` is in [1, `max_count`]
void check_name_count(std::int64_t count, std::int64_t max_count, std::string_view noun);

/// @throws InputError if `entry_count` exceeds `max_sparse_entries`
void check_entry_count(std::int64_t entry_count);

}  // namespace regwire
