#include <algorithm>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/name_matching.hpp"
#include "io/read_table.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

Names to_strings(const Column& column) {
  Names fields;
  for (Index row = 0; row < column.size(); ++row) fields.push_back(column.text(row));
  return fields;
}

/// featureCounts names a sample by the path of its BAM file.
std::string strip_bam_path(const std::string& sample) {
  return sample.ends_with(".bam") ? std::filesystem::path(sample).stem().string() : sample;
}

/// For each sample, the index of the first of `fields` that matches its name, or -1.
std::vector<int> find_sample_rows(const Names& samples, const Names& fields) {
  // Identical lists are joined by index, which also distinguishes samples with the same name.
  if (std::ranges::starts_with(fields, samples) && fields.size() <= samples.size() + 1) {
    return make_index_range(std::ssize(samples));
  }
  const NameIndex first_row(fields);
  Names queries = samples;
  for (std::string& name : queries) name = first_row.find(name) < 0 ? strip_bam_path(name) : name;
  const Names distinct = sort_unique_names(queries);
  const Names candidates = sort_unique_names(fields);
  const NameMatch match = match_names(distinct, candidates);
  const NameIndex query_index(distinct);
  std::vector<int> rows;
  for (const std::string& name : queries) {
    const int found = name.empty() ? -1 : match.indices[query_index.find(name)];
    rows.push_back(found < 0 ? -1 : first_row.find(candidates[found]));
  }
  return rows;
}

Table convert_header_to_row(const Table& table, std::size_t sample_column,
                            const std::string& label) {
  Table converted;
  for (std::size_t index = 0, other_count = 0; index < table.columns.size(); ++index) {
    Names fields = to_strings(table.columns[index]);
    fields.insert(fields.begin(), table.columns[index].name);
    const bool is_first_other = index != sample_column && other_count++ == 0;
    converted.add(is_first_other ? label : fmt::format("column_{}", index + 1), fields);
  }
  return converted;
}

void validate_duplicate_rows(const Table& table, const Names& fields, const std::vector<int>& rows,
                             const std::string& path) {
  const NameIndex first_row(fields);
  const std::unordered_set<int> used(rows.begin(), rows.end());
  for (int row = 0; row < std::ssize(fields); ++row) {
    const int first = first_row.find(fields[row]);
    if (used.contains(row) || !used.contains(first)) continue;
    for (const Column& column : table.columns) {
      if (column.name.empty() || column.text(row) == column.text(first)) continue;
      throw InputError(
          fmt::format("{}: the sample {} is listed twice, with '{}' and '{}' as its {}", path,
                      fields[row], column.text(first), column.text(row), column.name));
    }
  }
}

struct SampleTable {
  Table columns;  ///< One row per sample, without the column of names.
  Names unlisted;
};

/// `label` names the first other column of a table without a header.
SampleTable read_sample_table(const TableInput& input, const Names& samples,
                              const std::string& label, ReadLog& log) {
  Table table = read_table(input, log);
  if (table.columns.size() < 2) {
    throw InputError(
        fmt::format("{}: expected a column of sample names and a column with each sample's {}",
                    input.path, label));
  }
  std::size_t sample_column = 0;
  std::vector<int> rows(samples.size(), -1);
  for (std::size_t index = 0; index < table.columns.size() && std::ranges::count(rows, -1) > 0;
       ++index) {
    Names fields = to_strings(table.columns[index]);
    if (!input.data) fields.push_back(table.columns[index].name);
    std::vector<int> found = find_sample_rows(samples, fields);
    if (std::ranges::count(found, -1) >= std::ranges::count(rows, -1)) continue;
    rows = std::move(found);
    sample_column = index;
  }
  if (std::ranges::count(rows, table.rows()) > 0) {
    table = convert_header_to_row(table, sample_column, label);
    rows = find_sample_rows(samples, to_strings(table.columns[sample_column]));
  }
  const Names fields = to_strings(table.columns[sample_column]);
  if (std::ranges::count(rows, -1) == std::ssize(rows)) {
    throw InputError(fmt::format("{}: none of its names ({}) is a sample of the expression ({})",
                                 input.path, format_examples(fields), format_examples(samples)));
  }
  table.columns.erase(table.columns.begin() + static_cast<std::ptrdiff_t>(sample_column));
  validate_duplicate_rows(table, fields, rows, input.path);
  if (table.columns.size() > 1 && table.columns.front().name.empty()) {
    table.columns.erase(table.columns.begin());  // The row numbers that R and pandas write.
  }

  SampleTable joined;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (rows[index] < 0) joined.unlisted.push_back(samples[index]);
  }
  if (joined.unlisted.empty()) return {table.select_rows(rows), {}};
  for (const Column& column : table.columns) {
    Names selected;
    for (const int row : rows) selected.push_back(row < 0 ? "" : column.text(row));
    joined.columns.add(column.name, selected);
  }
  return joined;
}

const Column& find_batch_column(const Table& table, const InputOptions& input) {
  if (!input.batch_column.empty()) return table.at(input.batch_column);
  if (table.columns.size() == 1) return table.columns.front();
  Names names;
  for (const Column& column : table.columns) {
    if (normalise_name(column.name) == "batch") return column;
    names.push_back(column.name);
  }
  throw InputError(fmt::format("{}: no column is called batch; set `batch_column` to one of: {}",
                               input.batch.path, format_examples(names)));
}

TextColumn encode_batches(const Column& column, const Names& samples, const std::string& path,
                          ReadLog& log) {
  TextColumn labels = TextColumn::from_strings(to_strings(column));
  Names unlabelled;
  std::vector<Index> sizes(labels.levels.size());
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (labels[index].empty() || labels[index] == "NA") unlabelled.push_back(samples[index]);
    ++sizes[labels.codes[index]];
  }
  if (!unlabelled.empty()) {
    throw InputError(fmt::format("{}: {} samples have no batch ({}); every sample needs one", path,
                                 unlabelled.size(), format_examples(unlabelled)));
  }
  const auto singleton_count = std::ranges::count(sizes, 1);
  if (singleton_count == std::ssize(sizes)) {
    throw InputError(
        fmt::format("{}: each sample has a '{}' of its own, so removing it would leave nothing",
                    path, column.name));
  }
  log.notes.push_back(
      fmt::format("the means of {} batches in the column '{}' are removed from each gene",
                  sizes.size(), column.name));
  if (singleton_count > 0) {
    log.warnings.push_back(fmt::format(
        "{} batches have a single sample, whose batch effect cannot be separated from its signal",
        singleton_count));
  }
  return labels;
}

}  // namespace

Names make_sample_names_unique(Names& samples, ReadLog& log) {
  for (std::size_t index = 0; index < samples.size(); ++index) {
    if (samples[index].empty()) samples[index] = fmt::format("sample_{}", index + 1);
  }
  Names original_names = samples;
  std::unordered_set<std::string> used_names(samples.begin(), samples.end());
  if (used_names.size() == samples.size()) return original_names;
  std::unordered_map<std::string, int> occurrence_counts;
  Names repeated;
  for (std::string& name : samples) {
    int& occurrence = occurrence_counts[name];
    if (occurrence++ == 0) continue;
    repeated.push_back(name);
    while (!used_names.insert(fmt::format("{}_{}", name, occurrence)).second) ++occurrence;
    name += fmt::format("_{}", occurrence);
  }
  log.warnings.push_back(
      fmt::format("{} samples repeat a name ({}); they are kept apart, with a suffix such as _2",
                  repeated.size(), format_examples(sort_unique_names(repeated))));
  return original_names;
}

void join_groups(const TableInput& groups, const Names& samples, Table& annotations,
                 Diagnostics& diagnostics) {
  if (!groups.is_set()) return;
  ReadLog log;
  SampleTable table = read_sample_table(groups, samples, "group", log);
  if (!table.unlisted.empty()) {
    log.warnings.push_back(fmt::format("{} of {} samples are not listed: {}", table.unlisted.size(),
                                       samples.size(), format_examples(table.unlisted)));
  }
  for (Column& column : annotations.columns) {
    if (table.columns.find(column.name) == nullptr)
      table.columns.columns.push_back(std::move(column));
  }
  annotations = std::move(table.columns);
  diagnostics.log_input("groups", groups.path, log);
}

bool is_batch_table(const InputOptions& input, const Table& annotations) {
  if (!input.batch.is_set()) return false;
  std::error_code ignored;
  return input.batch.data || annotations.find(input.batch.path) == nullptr ||
         std::filesystem::exists(input.batch.path, ignored);
}

TextColumn read_batch_labels(const InputOptions& input, const Names& samples,
                             const Table& annotations, Diagnostics& diagnostics) {
  if (!input.batch.is_set() && input.batch_column.empty()) return {};
  ReadLog log;
  const std::string& source = input.batch.is_set() ? input.batch.path : input.batch_column;
  TextColumn labels;
  if (is_batch_table(input, annotations)) {
    const Table table = read_sample_table(input.batch, samples, "batch", log).columns;
    labels = encode_batches(find_batch_column(table, input), samples, source, log);
  } else if (annotations.columns.empty()) {
    throw UsageError("`batch_column` requires sample metadata; set `batch` or `groups`");
  } else {
    labels = encode_batches(annotations.at(source), samples, source, log);
  }
  diagnostics.log_input("batch", source, log);
  return labels;
}

}  // namespace regwire
