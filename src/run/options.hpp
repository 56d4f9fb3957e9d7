#pragma once

#include <algorithm>
#include <deque>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/enum_names.hpp"
#include "regwire/io/expression.hpp"
#include "regwire/io/input.hpp"
#include "regwire/run/record.hpp"
#include "regwire/run/result.hpp"

namespace regwire {

/// A field of an enumeration type, accessed through the names of its values.
struct Choice {
  Names names;
  std::function<int()> get_index;  ///< An index into `names`, or -1 for an unset optional.
  std::function<void(int)> set_index;

  /// @throws UsageError, listing `names`, if `name` is not one of them
  void set_name(const std::string& option, const std::string& name) const;
};

using OptionField =
    std::variant<bool*, int*, double*, std::optional<int>*, std::optional<double>*, std::string*,
                 std::vector<double>*, Names*, Choice, ExpressionInput*, TableInput*,
                 std::vector<TableInput>*, ResultInput*>;

/// The description of one option, bound to the request field that holds its default. The command
/// line, Python, R and `run.json` are all derived from it.
struct Option {
  std::string name;  ///< In snake case. The command line spells `max_edges` as `--max-edges`.
  std::string help;
  OptionField field;
  std::string section;  ///< Its heading in `--help`.
  char short_flag = 0;  ///< Its one-letter form on the command line, if any.
  bool is_required = false;
  bool is_positional = false;
  double min_value = -std::numeric_limits<double>::infinity();
  double max_value = std::numeric_limits<double>::infinity();
  bool is_min_exclusive = false;
  /// For a Boolean option: an output file with this extension sets it.
  std::string implied_by_extension{};

  Option& set_short_flag(char flag);
  Option& set_required();
  Option& set_positional();  ///< Required, and passed without a flag.
  Option& set_min(double bound);
  Option& set_exclusive_min(double bound);
  Option& set_range(double min_bound, double max_bound);
  Option& set_implied_by_extension(std::string extension);

  /// The current value of the field. An input is represented by its path.
  [[nodiscard]] Record::Value value() const;
};

class OptionList {
 public:
  /// Sets the heading of the options that are added afterwards.
  void begin_section(std::string heading) { section_ = std::move(heading); }

  template <typename Field>
  Option& add(std::string name, Field& field, std::string help) {
    return append(std::move(name), &field, std::move(help));
  }

  template <typename Enum>
    requires std::is_enum_v<Enum>
  Option& add_choice(std::string name, Enum& field,
                     const std::type_identity_t<EnumNames<Enum>>& names, std::string help) {
    return append(std::move(name), bind_choice(field, names), std::move(help));
  }

  template <typename Enum>
  Option& add_choice(std::string name, std::optional<Enum>& field,
                     const std::type_identity_t<EnumNames<Enum>>& names, std::string help) {
    return append(std::move(name), bind_choice(field, names), std::move(help));
  }

  [[nodiscard]] const std::deque<Option>& entries() const { return options_; }

  /// @throws UsageError if a required option is missing or a number is out of range
  void validate() const;

  /// Sets "settings/<name>" for each option that `record` does not contain yet.
  void record_settings(Record& record) const;

 private:
  template <typename Field, typename Enum>
  static Choice bind_choice(Field& field, const EnumNames<Enum>& names) {
    Choice choice;
    std::vector<Enum> values;
    for (const auto& entry : names.entries()) {
      choice.names.push_back(entry.name);
      values.push_back(entry.value);
    }
    choice.get_index = [&field, values] {
      const auto found = std::ranges::find_if(values, [&](Enum value) { return field == value; });
      return found == values.end() ? -1 : static_cast<int>(found - values.begin());
    };
    choice.set_index = [&field, values](int index) { field = values.at(index); };
    return choice;
  }

  Option& append(std::string name, OptionField field, std::string help);

  std::deque<Option> options_;
  std::string section_ = "Options";
};

}  // namespace regwire
