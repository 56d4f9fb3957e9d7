#pragma once

#include <string_view>

#include "regwire/io/expression.hpp"

// An option that a format cannot obey is an error, so that it is never ignored silently.
// In each function, `input` describes the format or the input, such as "a loom file".
namespace regwire {

/// @throws UsageError naming `option` if `is_set`
void reject_option(bool is_set, std::string_view option, std::string_view input);

/// Rejects `separator`, `decimal` and `header`, whose names start with `option_prefix`.
void reject_text_options(const TextOptions& options, std::string_view input,
                         std::string_view option_prefix = {});

/// Rejects `layer` and `use_raw`.
void reject_matrix_options(const ExpressionReadOptions& options, std::string_view input);

}  // namespace regwire
