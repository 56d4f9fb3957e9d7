#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "commands/compare/strata.hpp"
#include "numeric/statistics.hpp"

namespace regwire {

/// One test, as a row of a table.
template <typename Test>
struct TestRow {
  const Test* test = nullptr;
  double p_value = 0;
  int stratum = 0;
  int contrast = 0;  ///< Counted over all strata.
  int item = 0;      ///< The index of the TF or edge.
};

/// The rows of a table of tests, from which its columns are gathered.
template <typename Test>
struct TestRows {
  std::vector<TestRow<Test>> rows;

  /// Appends a row for each of `tests`.
  template <typename Getter>
  void append_tests(const std::vector<Test>& tests, int stratum, int contrast, Getter get_p_value) {
    for (int item = 0; item < std::ssize(tests); ++item) {
      rows.push_back({&tests[item], get_p_value(tests[item]), stratum, contrast, item});
    }
  }

  /// Ascending, with NaN last.
  void sort_by_p_value() {
    std::ranges::stable_sort(rows, {}, [](const TestRow<Test>& row) {
      return std::isnan(row.p_value) ? 2 : row.p_value;
    });
  }

  /// Applies `get_value` to each row.
  template <typename Value, typename Getter>
  [[nodiscard]] std::vector<Value> gather_rows(Getter get_value) const {
    std::vector<Value> values;
    values.reserve(rows.size());
    for (const TestRow<Test>& row : rows)
      values.push_back(static_cast<Value>(std::invoke(get_value, row)));
    return values;
  }

  /// The member `field` of each test.
  template <typename Value = float, typename Field>
  [[nodiscard]] std::vector<Value> gather_field(Field Test::* field) const {
    return gather_rows<Value>([&](const TestRow<Test>& row) { return row.test->*field; });
  }

  /// The member `field` of the member `group` of each test.
  template <typename Value = float, typename Group, typename Field>
  [[nodiscard]] std::vector<Value> gather_field(Group Test::* group, Field Group::* field) const {
    return gather_rows<Value>([&](const TestRow<Test>& row) { return row.test->*group.*field; });
  }

  /// The elements of `names` that `get_index` selects for each row.
  template <typename Getter>
  [[nodiscard]] TextColumn gather_names(const Names& names, Getter get_index) const {
    return {names, gather_rows<int>(get_index)};
  }

  /// Adds `p_value` and `adjusted_p_value`.
  void add_p_values(Table& table) const {
    const auto p_values = gather_rows<double>(&TestRow<Test>::p_value);
    table.add("p_value", p_values).add("adjusted_p_value", adjust_p_values(p_values));
  }
};

}  // namespace regwire
