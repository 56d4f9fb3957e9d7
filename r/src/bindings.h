#pragma once

#include <algorithm>
#include <memory>
#include <string>

// Keeps cpp11 from importing its namespace.
#define CPP11_PARTIAL
#include <cpp11.hpp>
#include <cpp11/declarations.hpp>

#include "regwire/core/errors.hpp"
#include "regwire/run/result.hpp"
#include "run/options.hpp"

namespace regwire {

/// Copies the column-major `source` to the row-major `target`, applying `convert` to each element.
template <typename Source, typename Target, typename Convert>
void copy_transposed(const Source* source, Index row_count, Index column_count, Target* target,
                     const Convert& convert) {
  // One cache line from each column of a block stays in the L1 cache.
  constexpr Index block_width = 64;
  for (Index first = 0; first < column_count; first += block_width) {
    const Index end = std::min(first + block_width, column_count);
    for (Index row = 0; row < row_count; ++row) {
      for (Index column = first; column < end; ++column) {
        target[row * column_count + column] = convert(source[column * row_count + row]);
      }
    }
  }
}

/// Stores `value`, which R has already validated against the option's kind.
void set_option(const Option& option, SEXP value);

/// Registers the ALTREP class of result handles.
void register_handle_class(DllInfo* library);

/// An R object that shares ownership of `result`, and that `saveRDS` serialises with it.
[[nodiscard]] cpp11::sexp make_handle(std::shared_ptr<Result> result);
[[nodiscard]] const std::shared_ptr<Result>& get_result(SEXP handle);

[[nodiscard]] cpp11::sexp to_r(const Names& texts);
[[nodiscard]] cpp11::sexp to_r(const Record::Value& value);
/// A flat named list, with keys such as "settings/layer".
[[nodiscard]] cpp11::sexp to_r(const Record& record);
/// A named list of columns.
[[nodiscard]] cpp11::sexp to_r(const Table& table);
[[nodiscard]] cpp11::sexp to_r(const LabelledMatrix& matrix);
[[nodiscard]] cpp11::sexp to_raw_vector(const std::string& bytes);

/// A list with the names of the result's tables, matrices and files, the handles of its groups, and
/// its record.
[[nodiscard]] cpp11::sexp describe_result(const std::shared_ptr<Result>& result);

}  // namespace regwire
