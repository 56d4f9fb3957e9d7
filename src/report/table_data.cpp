#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "report/page_data.hpp"
#include "report/report_data.hpp"
#include "report/result_access.hpp"
#include "report/test_ranking.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {
namespace {

/// A table that the page embeds. Beyond `max_bytes`, it keeps an equal number of leading rows for
/// each value of `key_column`, so that large regulons do not displace small ones.
struct EmbeddedTable {
  const char* name = "";
  Index max_bytes = 0;  ///< 0 for a table with one row per TF or per point of a curve.
  const char* key_column = "";
  const char* truncation_rule = "";
  bool has_conditions = false;  ///< It gains the column `condition` of `make_condition_column`.
};

constexpr std::array embedded_tables{
    EmbeddedTable{"edges", 2'400'000, "source", "for each TF, the best"},
    EmbeddedTable{"evidence", 1'400'000, "source", "for each TF, the first"},
    EmbeddedTable{"removed", 600'000, "source", "for each TF, the first"},
    EmbeddedTable{"edge_differences", 2'000'000, "source", "for each TF, the first", true},
    EmbeddedTable{"tf_differences", 2'000'000, "condition", "for each contrast, the first", true},
    EmbeddedTable{"markers", 1'500'000, "condition", "for each group, the first", true},
    EmbeddedTable{"tf_trends", 1'000'000, "condition", "for each stratum, the first", true},
    EmbeddedTable{"sites", 1'500'000, "source", "for each TF, the first"},
    EmbeddedTable{"dropped", 400'000, "kind", "of each kind, the first"},
    EmbeddedTable{"regulators"},
    EmbeddedTable{"motifs"},
    EmbeddedTable{"misfit"},
    EmbeddedTable{"curve"},
    EmbeddedTable{"prior_curve"},
    EmbeddedTable{"target_curve"},
};

/// Tables with a row per TF or per perturbation, which the page lists as they are.
const std::vector<ListedTable>& get_listed_tables() {
  static const std::vector<ListedTable> tables{
      {"screen", "Perturbations that lead from one group to the other",
       "The score is the fraction of the squared distance between the groups that is removed."},
      {"forecasts", "Confidence in each prediction",
       "Where the direction is unknown, the predicted changes may have the opposite sign."},
      {"forecast_scores", "Scores of each prediction", "Correlations with the measured changes."},
      {"regulons", "Scores of each regulon",
       "A lift of 1 is what a random ranking of the genes would give."}};
  return tables;
}

std::vector<Index> count_level_rows(const TextColumn& column) {
  std::vector<Index> counts(column.levels.size());
  for (const int code : column.codes) ++counts[code];
  return counts;
}

/// Returns the largest cap on each of `counts` that keeps their sum within `max_total`; at least 1.
Index compute_row_quota(std::vector<Index> counts, Index max_total) {
  std::ranges::sort(counts);
  Index remaining_key_count = std::ssize(counts);
  for (const Index count : counts) {
    if (count * remaining_key_count > max_total) {
      return std::max<Index>(1, max_total / remaining_key_count);
    }
    max_total -= count;
    --remaining_key_count;
  }
  return counts.empty() ? 1 : counts.back();
}

void remove_unused_levels(TextColumn& column) {
  std::vector<int> new_codes(column.levels.size(), -1);
  Names used_levels;
  for (int& code : column.codes) {
    if (new_codes[code] < 0) {
      new_codes[code] = static_cast<int>(used_levels.size());
      used_levels.push_back(std::move(column.levels[code]));
    }
    code = new_codes[code];
  }
  column.levels = std::move(used_levels);
}

Table truncate_table(const Table& table, const EmbeddedTable& limits, ReportData& data) {
  const Index max_row_count = limits.max_bytes / count_encoded_row_bytes(table);
  if (limits.max_bytes == 0 || table.rows() <= max_row_count) return table;

  const Column* key_column = table.find(limits.key_column);
  const TextColumn keys = key_column ? to_text_column(*key_column) : make_condition_column(table);
  const Index quota = compute_row_quota(count_level_rows(keys), max_row_count);
  std::vector<Index> seen_counts(keys.levels.size());
  std::vector<int> rows;
  for (int row = 0; row < table.rows(); ++row) {
    if (seen_counts[keys.codes[row]]++ < quota) rows.push_back(row);
  }
  data.truncated_tables.emplace_back(limits.name);
  data.truncation_notes.push_back(fmt::format(
      "It lists {} of the {} rows of {}.tsv: {} {}.", group_thousands(std::ssize(rows)),
      group_thousands(table.rows()), limits.name, limits.truncation_rule, group_thousands(quota)));
  return table.select_rows(rows);
}

std::string get_dropped_noun(const std::string& kind) {
  if (kind == "tf") return "TF";
  return kind == "edge" ? "prior edge" : kind;
}

/// Adds the table "dropped_counts", with the commonest reasons first, and `dropped_summary`.
void add_dropped_counts(const Table& dropped, ReportData& data) {
  constexpr std::size_t max_reason_count = 200;
  const TextColumn kinds = to_text_column(dropped.at("kind"));
  const TextColumn reasons = to_text_column(dropped.at("reason"));
  using KindAndReason = std::pair<int, int>;
  std::map<KindAndReason, std::int64_t> reason_counts;
  for (std::size_t row = 0; row < kinds.size(); ++row) {
    ++reason_counts[{kinds.codes[row], reasons.codes[row]}];
  }
  std::vector<std::pair<KindAndReason, std::int64_t>> sorted_counts(reason_counts.begin(),
                                                                    reason_counts.end());
  std::ranges::stable_sort(sorted_counts, {}, [](const auto& entry) { return -entry.second; });

  Names nouns;
  Names reason_texts;
  std::vector<std::int64_t> counts;
  const auto add_row = [&](int kind, const std::string& reason, std::int64_t count) {
    nouns.push_back(get_dropped_noun(kinds.levels[kind]));
    reason_texts.push_back(reason);
    counts.push_back(count);
  };
  std::map<int, std::int64_t> other_counts;
  for (const auto& [codes, count] : sorted_counts) {
    if (counts.size() < max_reason_count) {
      add_row(codes.first, reasons.levels[codes.second], count);
    } else {
      other_counts[codes.first] += count;
    }
  }
  for (const auto& [kind, count] : other_counts) add_row(kind, "other reasons", count);
  Table& table = data.tables["dropped_counts"];
  table.add("kind", nouns).add("reason", reason_texts).add("count", std::move(counts));

  Names totals;
  const std::vector<Index> kind_counts = count_level_rows(kinds);
  for (std::size_t kind = 0; kind < kind_counts.size(); ++kind) {
    if (kind_counts[kind] == 0) continue;
    totals.push_back(format_quantity(static_cast<double>(kind_counts[kind]),
                                     get_dropped_noun(kinds.levels[kind])));
  }
  data.dropped_summary = join_with_and(totals);
}

}  // namespace

void add_report_tables(const Result& result, ReportData& data) {
  for (const EmbeddedTable& embedded : embedded_tables) {
    const Table* table = find_table(result, embedded.name);
    if (table == nullptr) continue;
    Table& copy = data.tables[embedded.name] = truncate_table(*table, embedded, data);
    if (embedded.has_conditions) copy.add("condition", make_condition_column(copy));
    // The levels of "edges" name every gene of the run, so that the search finds those without
    // edges.
    if (std::string_view(embedded.name) == "edges") continue;
    for (Column& column : copy.columns) {
      if (auto* text = std::get_if<TextColumn>(&column.values)) remove_unused_levels(*text);
    }
  }
  for (const ListedTable& listed : get_listed_tables()) {
    if (count_table_rows(result, listed.name) == 0) continue;
    data.tables[listed.name] = result.tables.at(listed.name);
    data.listed_tables.push_back(listed);
  }
  if (const Table* dropped = find_table(result, "dropped")) add_dropped_counts(*dropped, data);
}

}  // namespace regwire::reporting
