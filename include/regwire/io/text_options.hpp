#pragma once

#include <optional>

namespace regwire {

enum class Separator { tab, semicolon, comma, bar, space };
enum class DecimalMark { point, comma };
enum class Header { yes, no };
enum class Orientation { genes_in_rows, genes_in_columns };

/// How to read delimited text. Whatever is not set is detected from the file.
struct TextOptions {
  std::optional<Separator> separator{};
  std::optional<DecimalMark> decimal{};
  std::optional<Header> header{};
};

}  // namespace regwire
