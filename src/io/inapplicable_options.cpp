#include "io/inapplicable_options.hpp"

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {

void reject_option(bool is_set, std::string_view option, std::string_view input) {
  if (is_set) throw UsageError(fmt::format("`{}` does not apply to {}; omit it", option, input));
}

void reject_text_options(const TextOptions& options, std::string_view input,
                         std::string_view option_prefix) {
  reject_option(options.separator.has_value(), fmt::format("{}separator", option_prefix), input);
  reject_option(options.decimal.has_value(), fmt::format("{}decimal", option_prefix), input);
  reject_option(options.header.has_value(), fmt::format("{}header", option_prefix), input);
}

void reject_matrix_options(const ExpressionReadOptions& options, std::string_view input) {
  reject_option(!options.layer.empty(), "layer", input);
  reject_option(options.use_raw, "use_raw", input);
}

}  // namespace regwire
