#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "regwire/core/types.hpp"

namespace regwire {

/// The settings and metrics of a run, in insertion order. It is saved as `run.json`, where a
/// key such as "convergence/sweeps" makes a nested object.
class Record {
 public:
  using Value = std::variant<std::monostate, bool, std::int64_t, double, std::string,
                             std::vector<double>, Names>;
  using Entry = std::pair<std::string, Value>;

  void set(std::string_view key, Value value);

  [[nodiscard]] const Value* find(std::string_view key) const;
  [[nodiscard]] double number(std::string_view key) const;     ///< NaN if there is none.
  [[nodiscard]] std::string text(std::string_view key) const;  ///< Empty if there is none.
  [[nodiscard]] Names names(std::string_view key) const;
  [[nodiscard]] std::vector<double> numbers(std::string_view key) const;
  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  [[nodiscard]] std::string to_json() const;
  /// @throws InputError if `json` is not a JSON object
  [[nodiscard]] static Record from_json(std::string_view json);

 private:
  std::vector<Entry> entries_;
};

}  // namespace regwire
