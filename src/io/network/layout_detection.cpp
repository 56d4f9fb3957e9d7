#include "io/network/layout_detection.hpp"

#include <ranges>
#include <set>

#include "io/network/edge_columns.hpp"
#include "io/network/edge_values.hpp"
#include "io/text/header_names.hpp"
#include "io/text/numbers.hpp"

namespace regwire {
namespace {

bool is_matrix_value(std::string_view field) { return !is_text(field) || parse_boolean(field); }

bool has_trailing_name(const Row& row) {
  return row.width() > 3 && is_matrix_value(row[0]) && is_matrix_value(row[1]) &&
         is_matrix_value(row[2]) && !is_matrix_value(row[row.width() - 1]);
}

/// True if at least 80% of the fields in the three columns after the first are values.
bool has_leading_values(RowSpan rows) {
  constexpr std::size_t sampled_width = 4;
  Index value_count = 0;
  Index label_count = 0;
  for (const Row& row : rows) {
    for (std::size_t column = 1; column < std::min(row.fields.size(), sampled_width); ++column) {
      ++(is_matrix_value(row[column]) ? value_count : label_count);
    }
  }
  return value_count > 0 && 4 * label_count <= value_count;
}

bool has_relation_column(RowSpan head) {
  std::vector<Row> edge_rows;
  std::ranges::copy_if(head, std::back_inserter(edge_rows),
                       [](const Row& row) { return row.width() > 2; });
  return is_typical_of(edge_rows, [](const Row& row) { return parse_sign(row[1]).has_value(); });
}

/// True if the field after "source relation target" is evidence or a score, not a second target.
bool has_edge_attributes(RowSpan head, const NetworkContext& context) {
  constexpr int target_column = 2;
  constexpr int next_column = 3;
  if (!is_typical_of(head, [](const Row& row) { return row.width() > next_column; })) return false;
  if (const double target_fraction = context.compute_measured_fraction(head, target_column);
      target_fraction > 0) {
    return context.compute_measured_fraction(head, next_column) < target_fraction / 4;
  }
  // SIF with several targets per row lists each source and relation once.
  std::set<std::pair<std::string_view, std::string_view>> relations;
  for (const Row& row : head) relations.emplace(row[0], row[1]);
  return 2 * relations.size() <= head.size() || is_typical_of(head, [](const Row& row) {
           return is_text(row[target_column]) && is_number(row[next_column]);
         });
}

bool has_gene_set_rows(RowSpan head, const NetworkContext& context) {
  constexpr std::size_t min_ragged_width_count = 3;
  constexpr int max_edge_row_width = 5;
  std::set<std::string_view> set_names;
  std::set<int> widths;
  for (const Row& row : head) {
    set_names.insert(row[0]);
    widths.insert(row.width());
  }
  const auto has_description = [](const Row& row) {
    return row.width() > 2 && !row[0].empty() && !parse_sign(row[2]) &&
           (is_missing(row[1]) || row[1].starts_with("http") || row[1].contains(' '));
  };
  const bool is_ragged =
      widths.size() >= min_ragged_width_count && *widths.rbegin() > max_edge_row_width;
  // Sets of equal size, such as the 300 best targets of each TF.
  const bool has_many_genes = std::ranges::all_of(
      std::views::iota(2, max_edge_row_width),
      [&](int column) { return context.compute_measured_fraction(head, column) > 0.5; });
  return set_names.size() == head.size() &&
         (is_ragged || has_many_genes || is_typical_of(head, has_description));
}

}  // namespace

bool is_network_matrix(const Names& header, RowSpan body) {
  constexpr int max_edge_list_width = 4;
  if (std::ranges::contains(header, peak_gene_column)) return true;
  if (body.empty() || header.empty()) return false;
  if (is_text(header.front()) && is_typical_of(body, has_trailing_name)) return true;
  if (!has_leading_values(body)) return false;
  if (header.front().empty() || header.size() + 1 == body.front().fields.size() ||
      std::ranges::max_element(body, {}, &Row::width)->width() > max_edge_list_width) {
    return true;
  }
  // An edge list with numeric gene ids resembles a narrow matrix.
  const auto has_numeric_id = [](const Row& row) {
    return is_unsigned_integer(row[1]) && row[1].size() > 1;
  };
  return header.size() > 1 && is_text(header[1]) && !is_typical_of(body, has_numeric_id);
}

bool has_extension(std::string_view path, std::string_view extension) {
  if (path.ends_with(".gz")) path = path.substr(0, path.rfind('.'));
  return path.ends_with(extension);
}

std::optional<NetworkLayout> detect_list_layout(RowSpan head, const NetworkContext& context) {
  if (has_extension(context.path, ".sif") || has_relation_column(head)) {
    return has_edge_attributes(head, context) ? NetworkLayout::edges : NetworkLayout::sif;
  }
  if (has_gene_set_rows(head, context)) return NetworkLayout::gmt;
  return std::nullopt;
}

std::optional<std::size_t> find_edge_header(RowSpan head, const NetworkReadOptions& options) {
  constexpr std::size_t max_title_count = 10;
  for (std::size_t index = 0; index < std::min(head.size(), max_title_count); ++index) {
    const Row& row = head[index];
    if (!is_edge_header(row.fields, options)) continue;
    // Simulated genes may be called Gene1 and Gene2, but then occur in other rows.
    const auto has_same_genes = [&](const Row& other) {
      return &other != &row &&
             (other[0] == row[0] || other[0] == row[1] || to_keyword(other[1]) == "gene3");
    };
    if (to_keyword(row[0]) != "gene1" || std::ranges::none_of(head, has_same_genes)) return index;
  }
  return std::nullopt;
}

bool has_unrecognised_header(RowSpan head) {
  if (head.size() < 2) return false;
  const Row& first_row = head.front();
  const RowSpan body = head.subspan(1);
  if (first_row[0].empty() && !body[0][0].empty()) return true;
  // A first edge with an invalid value has a regulator that other rows share.
  const bool shares_source =
      std::ranges::any_of(body, [&](const Row& row) { return row[0] == first_row[0]; });
  for (int column = 2; column < first_row.width() && !shares_source; ++column) {
    const auto has_value = [&](const Row& row) {
      return is_matrix_value(row[column]) || parse_sign(row[column]);
    };
    const auto is_empty = [&](const Row& row) { return row[column].empty(); };
    if (!has_value(first_row) && is_typical_of(body, has_value) && !is_typical_of(body, is_empty)) {
      return true;
    }
  }
  // The default column names of R and pandas.
  return is_one_of(first_row[0], {"V1", "0"}) && is_one_of(first_row[1], {"V2", "1"}) &&
         is_text(body[0][0]);
}

}  // namespace regwire
