#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "io/messages.hpp"
#include "io/write_formats.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// SIF and GMT have no quoting.
std::string get_unquoted_name(const Column& column, Index row) {
  std::string name = column.text(row);
  if (name.find_first_of("\t\r\n") == std::string::npos) return name;
  throw InputError(
      fmt::format("the name {} has a tab or a line break, which this format cannot represent; use "
                  "graphml",
                  quote_for_message(name)));
}

std::string_view get_relation_name(double weight) {
  if (weight > 0) return "activates";
  return weight < 0 ? "represses" : "regulates";
}

}  // namespace

std::string format_sif(const Table& edges) {
  const Column& sources = edges.at("source");
  const Column& targets = edges.at("target");
  const Column* weights = edges.find("weight");
  std::string text;
  for (Index row = 0; row < edges.rows(); ++row) {
    text += fmt::format("{}\t{}\t{}\n", get_unquoted_name(sources, row),
                        get_relation_name(weights != nullptr ? weights->number(row) : 0),
                        get_unquoted_name(targets, row));
  }
  return text;
}

std::string format_gmt(const Table& edges) {
  const Column& sources = edges.at("source");
  const Column& targets = edges.at("target");
  std::map<std::string, Names> regulons;
  for (Index row = 0; row < edges.rows(); ++row) {
    regulons[get_unquoted_name(sources, row)].push_back(get_unquoted_name(targets, row));
  }
  std::string text;
  for (const auto& [tf, members] : regulons) {
    text += fmt::format("{}\tna\t{}\n", tf, fmt::join(members, "\t"));
  }
  return text;
}

}  // namespace regwire
