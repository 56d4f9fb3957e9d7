#include "io/network/regulon_table.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "io/network/build_network.hpp"
#include "io/network/edge_columns.hpp"
#include "io/text/numbers.hpp"
#include "io/text/table_bounds.hpp"

namespace regwire {
namespace {

struct WeightedTarget {
  std::string_view name;
  std::optional<double> weight{};
};

bool is_python_list(std::string_view field) {
  return field.starts_with("[('") || field.starts_with("['") || field.starts_with("{'") ||
         field.starts_with("[(np.str_('");
}

/// Extracts each quoted name, and the number that follows it, from text such as "[('A', 1.5)]".
std::vector<WeightedTarget> parse_python_list(std::string_view field) {
  constexpr std::string_view quotes = "'\"";
  std::vector<WeightedTarget> targets;
  for (std::size_t start = field.find_first_of(quotes); start != std::string_view::npos;) {
    const std::size_t end = field.find(field[start], start + 1);
    if (end == std::string_view::npos) break;
    WeightedTarget& target = targets.emplace_back(field.substr(start + 1, end - start - 1));
    start = field.find_first_of(quotes, end + 1);
    // NumPy 2 writes np.float64(1.5), so the number is a whole token.
    for (std::string_view rest = field.substr(0, start).substr(end + 1); !rest.empty();) {
      const std::string_view token = rest.substr(0, rest.find_first_of("()[]{},: "));
      rest.remove_prefix(std::min(rest.size(), token.size() + 1));
      if (!token.empty() && !target.weight) target.weight = parse_number<double>(token, {});
    }
  }
  return targets;
}

std::vector<WeightedTarget> parse_target_list(std::string_view field) {
  if (is_python_list(field)) return parse_python_list(field);
  std::vector<WeightedTarget> targets;
  while (!field.empty()) {
    const std::string_view name = field.substr(0, field.find_first_of(";,| []"));
    field.remove_prefix(std::min(field.size(), name.size() + 1));
    if (!name.empty()) targets.push_back({name});
  }
  return targets;
}

/// pySCENIC's column Context is a set with one of these words.
int find_regulon_sign(const Row& row) {
  const auto has_text = [&](std::string_view text) {
    return std::ranges::any_of(row.fields,
                               [&](const std::string& field) { return field.contains(text); });
  };
  if (has_text("'repressing'")) return -1;
  return has_text("'activating'") ? 1 : 0;
}

}  // namespace

std::optional<RegulonLayout> detect_regulon_layout(RowSpan head, const NetworkContext& context) {
  constexpr int max_width = 32;
  constexpr std::size_t max_header_row_count = 3;
  const int width = compute_median_width(head);
  if (width > max_width) return std::nullopt;
  const auto count_measured = [&](std::string_view field) {
    return std::ranges::count_if(parse_target_list(field), [&](const WeightedTarget& target) {
      return context.is_measured(target.name);
    });
  };
  // An edge list may have lists too, such as of cofactors, but has a gene column beside its TFs.
  int gene_column_count = 0;
  for (int column = 0; column < width; ++column) {
    gene_column_count += context.compute_measured_fraction(head, column) > 0.5 ? 1 : 0;
  }
  for (int column = 1; column < width; ++column) {
    const auto has_target = [&](const Row& row) {
      return is_python_list(row[column]) || count_measured(row[column]) > 0;
    };
    const auto has_list = [&](const Row& row) {
      return is_python_list(row[column])
                 ? row[column].starts_with("[(") || count_measured(row[column]) > 0
                 : count_measured(row[column]) > 1;
    };
    const auto first_row = std::ranges::find_if(head, has_target);
    const RowSpan body(first_row, head.end());
    if (gene_column_count > 1 || 2 * std::ranges::count_if(body, has_list) <= std::ssize(body))
      continue;
    RegulonLayout layout{
        .list_column = column,
        .header_row_count = std::min(head.size() - body.size(), max_header_row_count)};
    // Skips a row-number index.
    if (column > 1 && is_unsigned_integer(body.front()[0]) && is_text(body.front()[1]))
      layout.source_column = 1;
    for (const Row& row : head.first(layout.header_row_count)) {
      if (const int named_column = find_source_header(row.fields);
          named_column >= 0 && named_column != column) {
        layout.source_column = named_column;
      }
    }
    return layout;
  }
  return std::nullopt;
}

Network read_regulon_table(const RegulonLayout& layout,
                           const std::function<std::optional<Row>()>& read_row,
                           const NetworkContext& context) {
  TargetListBuilder builder;
  while (const std::optional<Row> row = read_row()) {
    context.run.throw_if_cancelled();
    builder.start_regulon((*row)[layout.source_column], find_regulon_sign(*row));
    for (const auto& [name, weight] : parse_target_list((*row)[layout.list_column])) {
      builder.add_target(name, weight);
    }
  }
  context.log.notes.push_back(fmt::format(
      "one regulon per row: regulators in {}, lists of targets in {}",
      format_column_label(layout.source_column, {}), format_column_label(layout.list_column, {})));
  return std::move(builder).build("a table of regulons", context);
}

}  // namespace regwire
