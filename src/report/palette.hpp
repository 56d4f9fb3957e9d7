#pragma once

#include <map>
#include <string>

#include "regwire/io/table.hpp"

namespace regwire::reporting {

/// The colours of the report and of `regwire.pl`. They stay distinct under the common kinds of
/// colour blindness.
struct Palette {
  std::string primary = "#0072b2";
  std::string secondary = "#e69f00";
  std::string neutral = "#a9b0ba";
  std::string up = "#b2182b";
  std::string down = "#2166ac";
  /// Okabe and Ito's palette, extended with some of Paul Tol's colours.
  Names groups{"#009e73", "#e69f00", "#56b4e9", "#cc79a7", "#332288", "#d55e00",
               "#f0e442", "#0072b2", "#882255", "#999933", "#44aa99", "#222222"};
  /// The stops of ColorBrewer's RdBu, reversed.
  Names diverging{down, "#67a9cf", "#d1e5f0", "#f7f7f7", "#fddbc7", "#ef8a62", up};
  /// The stops of ColorBrewer's Blues.
  Names sequential{"#f7fbff", "#c6dbef", "#6baed6", "#2171b5", "#08306b"};

  /// Returns the single colours by name, with one for each status of an edge and each base.
  [[nodiscard]] std::map<std::string, std::string> get_named_colors() const {
    return {{"primary", primary}, {"secondary", secondary}, {"neutral", neutral},
            {"up", up},           {"down", down},           {"kept", primary},
            {"added", secondary}, {"removed", neutral},     {"A", groups.front()},
            {"C", primary},       {"G", secondary},         {"T", up}};
  }
};

}  // namespace regwire::reporting
