#include "runner/introspection.hpp"

#include <algorithm>

namespace regwire {
namespace {

struct OptionKindVisitor {
  std::string_view operator()(bool* /*field*/) const { return "bool"; }
  std::string_view operator()(int* /*field*/) const { return "int"; }
  std::string_view operator()(double* /*field*/) const { return "float"; }
  std::string_view operator()(std::optional<int>* /*field*/) const { return "int"; }
  std::string_view operator()(std::optional<double>* /*field*/) const { return "float"; }
  std::string_view operator()(std::string* /*field*/) const { return "str"; }
  std::string_view operator()(std::vector<double>* /*field*/) const { return "floats"; }
  std::string_view operator()(Names* /*field*/) const { return "names"; }
  std::string_view operator()(const Choice& /*field*/) const { return "choice"; }
  std::string_view operator()(ExpressionInput* /*field*/) const { return "expression"; }
  std::string_view operator()(TableInput* /*field*/) const { return "table"; }
  std::string_view operator()(std::vector<TableInput>* /*field*/) const { return "tables"; }
  std::string_view operator()(ResultInput* /*field*/) const { return "result"; }
};

}  // namespace

std::string_view get_option_kind(const Option& option) {
  return std::visit(OptionKindVisitor{}, option.field);
}

Names list_main_inputs(const Command& command) {
  Names names;
  const auto append_matching = [&](const auto& predicate) {
    for (const Option& option : command.options.entries()) {
      if (predicate(option) && !std::ranges::contains(names, option.name)) {
        names.push_back(option.name);
      }
    }
  };
  append_matching([](const Option& option) { return option.is_positional; });
  append_matching([](const Option& option) { return option.name == "expression"; });
  append_matching([](const Option& option) { return option.is_required; });
  // These optional inputs are the conventional second argument: evaluate(edges, gold) and
  // genie3(expression, tfs).
  for (const std::string_view name : {"gold", "tfs"}) {
    if (names.size() != 1) break;
    append_matching([&](const Option& option) { return option.name == name; });
  }
  return names;
}

}  // namespace regwire
