#include <cmath>
#include <map>

#include <fmt/format.h>

#include "io/write_formats.hpp"
#include "io/xml/xml_output.hpp"

namespace regwire {
namespace {

const char* get_graphml_type(const Column& column) {
  if (std::holds_alternative<TextColumn>(column.values)) return "string";
  return std::holds_alternative<std::vector<std::int64_t>>(column.values) ? "long" : "double";
}

/// Appends the content of `fragment` as an indented line, and clears `fragment`.
void flush_line(std::string& output, int depth, pugi::xml_document& fragment) {
  output.append(2 * static_cast<std::size_t>(depth), ' ');
  append_xml(output, fragment);
  output += '\n';
  fragment.reset();
}

void append_key(std::string& output, const std::string& id, const char* domain,
                const std::string& name, const char* type) {
  pugi::xml_document fragment;
  append_element(fragment, "key",
                 {{"id", id}, {"for", domain}, {"attr.name", name}, {"attr.type", type}});
  flush_line(output, 1, fragment);
}

void append_nodes(std::string& output, const Column& sources, const Column& targets) {
  std::map<std::string, bool> tf_flags;
  for (Index row = 0; row < sources.size(); ++row) {
    tf_flags.try_emplace(targets.text(row), false);
    tf_flags[sources.text(row)] = true;
  }
  pugi::xml_document fragment;
  for (const auto& [name, is_tf] : tf_flags) {
    const pugi::xml_node node = append_element(fragment, "node", {{"id", name}});
    append_element(node, "data", {{"key", "name"}}, name);
    append_element(node, "data", {{"key", "is_tf"}}, is_tf ? "true" : "false");
    flush_line(output, 2, fragment);
  }
}

}  // namespace

std::string to_graphml(const Table& edges) {
  const Column& sources = edges.at("source");
  const Column& targets = edges.at("target");
  std::string output = xml_declaration;
  output += "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n";
  append_key(output, "name", "node", "name", "string");
  append_key(output, "is_tf", "node", "is_tf", "boolean");
  std::vector<std::pair<std::string, const Column*>> attributes;
  for (const Column& column : edges.columns) {
    if (&column == &sources || &column == &targets) continue;
    attributes.emplace_back(fmt::format("e{}", attributes.size()), &column);
    append_key(output, attributes.back().first, "edge", column.name, get_graphml_type(column));
  }

  output += "  <graph id=\"regwire\" edgedefault=\"directed\">\n";
  append_nodes(output, sources, targets);
  pugi::xml_document fragment;
  for (Index row = 0; row < edges.rows(); ++row) {
    const pugi::xml_node edge = append_element(
        fragment, "edge", {{"source", sources.text(row)}, {"target", targets.text(row)}});
    for (const auto& [key, column] : attributes) {
      if (std::holds_alternative<TextColumn>(column->values) ||
          std::isfinite(column->number(row))) {
        append_element(edge, "data", {{"key", key}}, column->text(row));
      }
    }
    flush_line(output, 2, fragment);
  }
  output += "  </graph>\n</graphml>\n";
  return output;
}

}  // namespace regwire
