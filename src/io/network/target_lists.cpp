#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/inapplicable_options.hpp"
#include "io/network/build_network.hpp"
#include "io/network/edge_values.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

/// pySCENIC separates fields with a comma and a tab.
std::string_view remove_edge_commas(std::string_view field) {
  while (field.starts_with(',')) field.remove_prefix(1);
  while (field.ends_with(',')) field.remove_suffix(1);
  return field;
}

/// Splits Enrichr's "GENE,1.0". After a colon only a decimal is a weight, since "HGNC:5" is a name.
std::pair<std::string_view, std::optional<double>> split_member_weight(std::string_view member) {
  const std::size_t delimiter = member.find_last_of(",:");
  if (delimiter == std::string_view::npos) return {member, std::nullopt};
  const std::string_view suffix = trim_whitespace(member.substr(delimiter + 1));
  if (!is_number(suffix) || (member[delimiter] == ':' && !suffix.contains('.')))
    return {member, std::nullopt};
  return {member.substr(0, delimiter), parse_number<double>(suffix, {})};
}

std::string_view get_member_name(const Row& row, std::size_t column) {
  return split_member_weight(remove_edge_commas(row[column])).first;
}

/// Collapses each run of upper-case letters, lower-case letters or digits: "Sox10" gives "Aa0".
std::string to_character_pattern(std::string_view name) {
  std::string pattern;
  for (char c : name) {
    if (is_upper(c)) c = 'A';
    if (is_lower(c)) c = 'a';
    if (is_digit(c)) c = '0';
    if (!pattern.ends_with(c)) pattern += c;
  }
  return pattern;
}

/// False if the second field of a GMT file is a gene as often as the third, as in ChEA3's files.
bool has_descriptions(RowSpan head, const NetworkContext& context) {
  std::set<std::string_view> members;
  for (const Row& row : head) {
    for (std::size_t column = 3; column < row.fields.size(); ++column)
      members.insert(get_member_name(row, column));
  }
  members.erase("");
  const auto count_genes = [&](std::size_t column) {
    return std::ranges::count_if(head, [&](const Row& row) {
      const std::string_view name = get_member_name(row, column);
      return context.is_measured(name) || members.contains(name);
    });
  };
  // A description may repeat the regulator's name, which is a gene too.
  if (is_typical_of(head, [](const Row& row) { return row[0].starts_with(row[1]); })) return true;
  if (count_genes(2) > 0) return 2 * count_genes(1) < count_genes(2);
  return !is_typical_of(head, [](const Row& row) {
    return to_character_pattern(row[1]) == to_character_pattern(row[2]);
  });
}

}  // namespace

Network read_target_lists(DelimitedTextReader reader, NetworkLayout layout,
                          const NetworkContext& context) {
  const bool is_sif = layout == NetworkLayout::sif;
  const std::string_view format = is_sif ? "a SIF file" : "a GMT file";
  reject_option(context.options.text.decimal.has_value(), context.get_option_name("decimal"),
                format);
  if (context.options.text.header == Header::yes) reader.read_row();
  const bool has_second_field = is_sif || has_descriptions(reader.peek_head(), context);
  TargetListBuilder builder;
  while (const auto row = reader.read_row()) {
    context.run.throw_if_cancelled();
    FieldTokenizer tokenizer(*row, reader.dialect);
    const std::string source =
        reader.validate_name(remove_edge_commas(tokenizer.read_field()), *row);
    if (is_sif && tokenizer.is_done()) continue;  // A node without edges.
    const std::string_view relation = has_second_field ? tokenizer.read_field() : "";
    builder.start_regulon(source, is_sif ? parse_sign(relation).value_or(0) : 0);
    while (!tokenizer.is_done()) {
      const std::string member =
          reader.validate_name(remove_edge_commas(tokenizer.read_field()), *row);
      // With commas as separators, pySCENIC's "score=3.1" is a field of its own.
      if (member.empty() || member.contains('=')) continue;
      const auto [name, weight] = split_member_weight(member);
      builder.add_target(name, weight);
    }
  }
  const std::string_view second_field = is_sif ? ", a relation" : ", a description";
  context.log.notes.push_back(fmt::format("{}: a regulator{} and targets in each row",
                                          is_sif ? "SIF" : "GMT",
                                          has_second_field ? second_field : ""));
  return std::move(builder).build(format, context);
}

}  // namespace regwire
