#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/run/result.hpp"

namespace regwire::reporting {

/// A statement on what a result shows, or on how far it can be relied on.
struct Conclusion {
  std::string id;  ///< Its key under `conclusions` in `run.json`.
  bool is_warning = false;
  std::string title;
  std::string text;  ///< Commands and options are in backticks.
  Names tfs;         ///< The TFs that it is about, if any.
};

/// Names the TFs that matter most in `result`. The conclusion has the id "tfs".
[[nodiscard]] std::optional<Conclusion> find_key_tfs(const Result& result);

/// Returns the conclusions of `result`, in the order in which they should be read.
[[nodiscard]] std::vector<Conclusion> get_conclusions(const Result& result);

}  // namespace regwire::reporting
