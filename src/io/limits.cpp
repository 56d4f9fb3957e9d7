#include "io/limits.hpp"

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {

void check_dense_size(std::string_view label, std::int64_t row_count, std::int64_t column_count) {
  if (column_count == 0 || row_count <= max_dense_values / column_count) return;
  throw InputError(
      fmt::format("{}: {} x {} values exceed the limit of {} for a dense matrix; store single "
                  "cells in a sparse format such as h5ad or 10x",
                  label, row_count, column_count, max_dense_values));
}

void check_name_count(std::int64_t count, std::int64_t max_count, std::string_view noun) {
  if (count == 0) throw InputError(fmt::format("the file has no {}", noun));
  if (count > max_count) {
    throw InputError(
        fmt::format("the file declares {} {}, but the limit is {}", count, noun, max_count));
  }
}

void check_entry_count(std::int64_t entry_count) {
  if (entry_count <= max_sparse_entries) return;
  throw InputError(fmt::format(
      "the file declares {} non-zero values, but the limit is {}; use a subset of the cells",
      entry_count, max_sparse_entries));
}

}  // namespace regwire
