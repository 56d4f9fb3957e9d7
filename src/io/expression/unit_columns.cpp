#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "io/expression/column_rules.hpp"
#include "io/expression/column_sample.hpp"
#include "io/text/header_names.hpp"

namespace regwire {
namespace {

constexpr Keywords count_words{"count",      "counts",   "reads",    "readcount",
                               "readcounts", "numreads", "rawcount", "rawcounts"};
constexpr Keywords normalised_unit_words{"tpm", "fpkm",     "rpkm",     "cpm",
                                         "rpm", "coverage", "abundance"};
constexpr Keywords unit_modifier_words{"num",        "read",       "raw",      "est",
                                       "estimated",  "expected",   "uq",       "normalized",
                                       "normalised", "unstranded", "stranded", "conf"};

/// A column name such as "liver_1_TPM", split into its two meanings.
struct UnitName {
  std::string sample;
  std::string unit;  ///< Empty if the name has none.
};

UnitName split_unit_name(std::string_view name) {
  UnitName result;
  std::string all_words;
  std::string previous_word;
  for (const std::string& word : split_words(name)) {
    // As in "stranded_first" and "FPKM_conf_lo".
    const bool is_qualifier = previous_word == "stranded" || previous_word == "conf";
    const bool is_unit_word = is_qualifier || is_one_of(word, count_words) ||
                              is_one_of(word, normalised_unit_words) ||
                              is_one_of(word, unit_modifier_words);
    (is_unit_word ? result.unit : result.sample) += word + " ";
    all_words += word + " ";
    previous_word = word;
  }
  const bool has_unit = has_word(name, count_words) || has_word(name, normalised_unit_words) ||
                        (result.sample.empty() && result.unit.contains("stranded"));
  return has_unit ? result : UnitName{all_words, ""};
}

bool are_integer_columns(const ColumnSampler& sampler, const std::vector<int>& indices) {
  return std::ranges::all_of(indices, [&](int index) { return sampler[index].is_integer; });
}

/// Returns the columns to retain if the names give the same samples in several units.
std::vector<int> select_unit_by_name(const std::vector<UnitName>& names,
                                     const ColumnSampler& sampler) {
  std::map<std::string, std::vector<int>> unit_columns;
  std::map<std::string, std::set<std::string>> sample_units;
  for (int index = 0; index < std::ssize(names); ++index) {
    unit_columns[names[index].unit].push_back(index);
    sample_units[names[index].sample].insert(names[index].unit);
  }
  const auto has_other_unit = [&](int index) {
    return sample_units[names[index].sample].size() > 1;
  };
  // Raw counts come first, since they allow the best normalisation; ties go to the earlier column.
  const auto get_preference = [&](const auto& entry) {
    const auto& [unit, indices] = entry;
    return std::tuple(!std::ranges::all_of(indices, has_other_unit),
                      !are_integer_columns(sampler, indices), !has_word(unit, count_words),
                      !has_word(unit, {"tpm"}), indices.front());
  };
  const auto& [unit, indices] = *std::ranges::min_element(unit_columns, {}, get_preference);
  if (!std::ranges::all_of(indices, has_other_unit)) return {};
  // In the file of a single sample, every other column is a unit or an annotation.
  if (names[indices.front()].sample.empty()) return indices;
  std::vector<int> retained;
  for (int index = 0; index < std::ssize(names); ++index) {
    const UnitName& name = names[index];
    if (name.unit == unit || !sample_units[name.sample].contains(unit)) retained.push_back(index);
  }
  return retained;
}

/// Returns the median absolute deviation of `values` from their median.
double compute_median_deviation(std::vector<double> values) {
  const double median = find_upper_median(values);
  for (double& value : values) value = std::abs(value - median);
  return find_upper_median(std::move(values));
}

/// True if `converted[s]` = `counts[s]` x a factor of the gene x a factor of the sample s, as for
/// CPM, TPM and FPKM. Then the log ratios between samples are equal up to a constant.
bool is_unit_conversion(const ColumnSampler& sampler, const std::vector<int>& counts,
                        const std::vector<int>& converted) {
  constexpr double max_relative_deviation = 0.05;  // Allows for rounding.
  for (std::size_t sample = 1; sample < counts.size(); ++sample) {
    std::vector<double> log_ratios;
    std::vector<double> differences;
    for (std::size_t row = 0; row < sampler[0].values.size(); ++row) {
      const auto compute_log_ratio = [&](const std::vector<int>& columns) {
        return std::log(sampler[columns[sample]].values[row] / sampler[columns[0]].values[row]);
      };
      const double difference = compute_log_ratio(converted) - compute_log_ratio(counts);
      if (!std::isfinite(difference)) continue;
      log_ratios.push_back(compute_log_ratio(counts));
      differences.push_back(difference);
    }
    if (std::ssize(differences) < min_sampled_row_count ||
        compute_median_deviation(differences) >=
            max_relative_deviation * compute_median_deviation(log_ratios)) {
      return false;
    }
  }
  return true;
}

/// Returns the count columns if the others are conversions of them, whatever their names. The units
/// may be in consecutive blocks, or alternate.
std::vector<int> select_unit_by_value(int column_count, const ColumnSampler& sampler) {
  for (const int unit_count : {2, 3}) {
    const int sample_count = column_count / unit_count;
    if (column_count % unit_count != 0 || sample_count < 2) continue;
    for (const bool is_interleaved : {false, true}) {
      std::vector<std::vector<int>> units(unit_count);
      for (int index = 0; index < column_count; ++index) {
        units[is_interleaved ? index % unit_count : index / sample_count].push_back(index);
      }
      const auto counts = std::ranges::find_if(
          units, [&](const auto& indices) { return sampler[indices.front()].is_integer; });
      const auto is_counts_or_conversion = [&](const std::vector<int>& indices) {
        return indices == *counts || (!sampler[indices.front()].is_integer &&
                                      is_unit_conversion(sampler, *counts, indices));
      };
      if (counts != units.end() && std::ranges::all_of(units, is_counts_or_conversion) &&
          are_integer_columns(sampler, *counts))
        return *counts;
    }
  }
  return {};
}

}  // namespace

void select_unstranded_counts(ExpressionTable& table, ReadLog& log) {
  constexpr Index strand_column_count = 3;
  const Matrix& values = table.values;
  // Three samples would not have equally many unmapped reads, unless their table sets them to 0.
  if (values.cols() == strand_column_count && table.row_names.front() == "N_unmapped" &&
      values.row(0).minCoeff() == values.row(0).maxCoeff() &&
      (table.columns.header.empty() || values(0, 0) > 0)) {
    table.select_values({0});
    log.notes.emplace_back("STAR's counts of one sample: the unstranded column is read");
  }
}

bool select_expression_unit(ExpressionTable& table, ReadLog& log) {
  const auto column_count = static_cast<int>(table.values.cols());
  std::vector<UnitName> names;
  for (int index = 0; index < column_count; ++index) {
    names.push_back(split_unit_name(table.get_value_name(index)));
  }
  const ColumnSampler sampler(table.values);
  std::vector<int> retained = select_unit_by_name(names, sampler);
  if (retained.empty()) retained = select_unit_by_value(column_count, sampler);
  if (retained.empty()) {
    return column_count == 1 && !names[0].unit.empty() && names[0].sample.empty() &&
           sampler[0].min >= 0;
  }
  log.notes.push_back("each sample is given in several units; selected " +
                      table.format_value_labels(retained));
  table.select_values(retained);
  return true;
}

}  // namespace regwire
