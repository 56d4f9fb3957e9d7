#pragma once

#include <optional>
#include <string>
#include <vector>

#include "regwire/run/result.hpp"

namespace regwire::reporting {

/// Labels each row of a table of `compare` with its condition: its contrast or group, with its
/// stratum if there is one. Levels are in alphabetical order.
[[nodiscard]] TextColumn make_condition_column(const Table& table);

/// The main table of TF tests of a result of `compare`.
struct TfTests {
  std::string table_name;  ///< "markers", "tf_differences" or "tf_trends".
  const Table* table = nullptr;
  TextColumn conditions;
  /// The tested rows of each condition, best first.
  std::vector<std::vector<int>> ranked_rows;
};

/// Returns nothing if `result` has no such table. The value refers to `result`.
[[nodiscard]] std::optional<TfTests> find_tf_tests(const Result& result);

/// Returns the tested TFs, each once: the best of every condition, then the second best, and so on.
/// A significant test precedes every other one, except among markers.
[[nodiscard]] Names rank_tested_tfs(const TfTests& tests, double significance_level);

/// Returns the best `count` TFs of the first condition, then those of the next, each TF once.
[[nodiscard]] Names select_dot_plot_tfs(const TfTests& tests, Index count);

}  // namespace regwire::reporting
