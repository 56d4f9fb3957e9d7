#include "commands/common/stored_inputs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <string_view>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/common/input_options.hpp"
#include "io/read_table.hpp"
#include "preprocess/setting_names.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Options that describe a text file, and so do not carry over to data in another format.
constexpr std::array<std::string_view, 5> text_layout_options{"orientation", "separator", "decimal",
                                                              "header", "name_column"};
/// Options that choose a matrix of a container, be it a file or an object in memory.
constexpr std::array<std::string_view, 2> container_options{"layer", "use_raw"};

/// Expression that was saved again with fewer digits, or a subset of the samples, stays below this
/// error relative to the genes' variation. Another layer, transform or batch is far above it.
constexpr double max_relative_error = 0.1;

/// A setting as text; empty for null, false and an empty list.
std::string format_setting(const Record::Value& value) {
  return std::visit(
      []<typename Value>(const Value& content) -> std::string {
        if constexpr (std::is_same_v<Value, std::monostate>) {
          return "";
        } else if constexpr (std::is_same_v<Value, bool>) {
          return content ? "true" : "";
        } else if constexpr (std::is_same_v<Value, Names> ||
                             std::is_same_v<Value, std::vector<double>>) {
          return fmt::to_string(fmt::join(content, " "));
        } else {
          return fmt::to_string(content);
        }
      },
      value);
}

[[noreturn]] void throw_setting_conflict(const std::string& option, const std::string& value,
                                         const std::string& stored_value) {
  throw UsageError(fmt::format(
      "`{0}` ('{1}') conflicts with the run, which {2}; omit `{0}` to use the run's setting",
      option, value,
      stored_value.empty() ? "did not set it" : fmt::format("used '{}'", stored_value)));
}

/// Assigns the entry `key` of `record` to the field of `option`, which is not an input.
void assign_setting(const Option& option, const Record& record, const std::string& key) {
  std::visit(
      [&]<typename Field>(const Field& field) {
        if constexpr (std::is_same_v<Field, Choice>) {
          field.set_name(option.name, record.text(key));
        } else if constexpr (std::is_same_v<Field, std::string*>) {
          *field = record.text(key);
        } else if constexpr (std::is_same_v<Field, Names*>) {
          *field = record.names(key);
        } else if constexpr (std::is_same_v<Field, bool*>) {
          *field = *record.find(key) == Record::Value(true);
        } else if constexpr (std::is_same_v<Field, int*> ||
                             std::is_same_v<Field, std::optional<int>*>) {
          *field = static_cast<int>(record.number(key));
        } else if constexpr (std::is_same_v<Field, double*> ||
                             std::is_same_v<Field, std::optional<double>*>) {
          *field = record.number(key);
        }
      },
      option.field);
}

bool is_input_option(const Option& option) {
  return std::holds_alternative<TableInput*>(option.field) ||
         std::holds_alternative<ExpressionInput*>(option.field);
}

std::filesystem::path get_format_extension(const std::filesystem::path& path) {
  return path.extension() == ".gz" ? path.stem().extension() : path.extension();
}

/// The checksum that a run records for a table or list at `path`; empty if it cannot be read.
std::string read_table_checksum(const std::filesystem::path& path) {
  ReadLog log;
  try {
    std::ignore = read_names(path.string(), log);
  } catch (const InputError&) {
    return log.checksum;  // It is set before the content is parsed.
  }
  return log.checksum;
}

std::set<Names> collect_rows(const Table& table) {
  std::set<Names> rows;
  for (Index row = 0; row < table.rows(); ++row) {
    Names fields;
    for (const Column& column : table.columns) fields.push_back(column.text(row));
    rows.insert(std::move(fields));
  }
  return rows;
}

/// Whether the samples that occur in both have the same batches, whatever their labels.
bool has_same_batches(const Column& stored_samples, const Column& stored_labels,
                      const Dataset& data) {
  if (data.batches.empty()) return false;
  const NameIndex sample_index(data.samples);
  std::map<std::string, int> code_of_label;
  std::map<int, std::string> label_of_code;
  for (Index row = 0; row < stored_samples.size(); ++row) {
    const int sample = sample_index.find(stored_samples.text(row));
    if (sample < 0) continue;
    const std::string label = stored_labels.text(row);
    const int code = data.batches[sample];
    if (code_of_label.try_emplace(label, code).first->second != code ||
        label_of_code.try_emplace(code, label).first->second != label) {
      return false;
    }
  }
  return true;
}

const InputSummary* find_input_summary(const Diagnostics& diagnostics, const std::string& option) {
  const auto found = std::ranges::find(diagnostics.inputs, option, &InputSummary::option);
  return found == diagnostics.inputs.end() ? nullptr : &*found;
}

struct SharedNames {
  std::vector<int> stored_indices;
  std::vector<int> indices;
};

SharedNames find_shared_names(const Names& stored_names, const Names& names) {
  const NameIndex name_index(names);
  SharedNames shared;
  for (int stored_index = 0; stored_index < std::ssize(stored_names); ++stored_index) {
    const int index = name_index.find(stored_names[stored_index]);
    if (index < 0) continue;
    shared.stored_indices.push_back(stored_index);
    shared.indices.push_back(index);
  }
  return shared;
}

/// The norm of the difference between the centred rows of `stored` and of `data`, over that of
/// `stored`. Unset if they have too few values in common.
std::optional<double> measure_relative_error(const LabelledMatrix& stored, const Dataset& data) {
  const SharedNames genes = find_shared_names(stored.rows, data.genes);
  const SharedNames samples = find_shared_names(stored.columns, data.samples);
  if (genes.indices.empty() || samples.indices.empty()) return std::nullopt;
  Matrix expected = stored.values(genes.stored_indices, samples.stored_indices);
  Matrix errors = data.expression.get_block(genes.indices, samples.indices) - expected;
  if (expected.cols() > 1) {
    for (Matrix* values : {&expected, &errors})
      values->colwise() -= values->rowwise().mean().eval();
  }
  if (!(expected.norm() > 0)) return std::nullopt;
  return errors.norm() / expected.norm();
}

}  // namespace

std::string StoredInputs::get_setting(const std::string& option) const {
  return stored_.record.text("settings/" + option);
}

std::string StoredInputs::get_checksum(const std::string& option) const {
  return stored_.record.text(fmt::format("inputs/{}/checksum", option));
}

const Table* StoredInputs::find_copy(const std::string& name) const {
  const auto found = stored_.tables.find("input_" + name);
  return found == stored_.tables.end() ? nullptr : &found->second;
}

const Column* StoredInputs::find_batch_annotation() const {
  if (find_copy("batch") != nullptr || !get_checksum("batch").empty() ||
      !stored_.tables.contains("samples")) {
    return nullptr;
  }
  const std::string batch = get_setting("batch");
  return stored_.tables.at("samples").find(batch.empty() ? get_setting("batch_column") : batch);
}

std::vector<std::filesystem::path> StoredInputs::find_input_paths(const std::string& option) const {
  if (get_checksum(option).empty()) return {};
  // The recorded path is relative to an unknown working directory: often the current one, or the
  // parent of the run directory.
  const std::filesystem::path path = get_setting(option);
  const std::filesystem::path parent = directory_ / "..";
  std::vector<std::filesystem::path> paths{path, parent / path, parent / path.filename()};
  std::erase_if(paths, [](const std::filesystem::path& candidate) {
    std::error_code ignored;
    return !std::filesystem::is_regular_file(candidate, ignored) &&
           !std::filesystem::is_directory(candidate, ignored);
  });
  return paths;
}

TableInput StoredInputs::restore_side_input(const std::string& name,
                                            const std::string& option) const {
  const std::filesystem::path path = get_setting(option);
  if (const Table* copy = find_copy(name)) return {*copy, path.string()};

  const std::string checksum = get_checksum(option);
  for (const std::filesystem::path& candidate : find_input_paths(option)) {
    if (read_table_checksum(candidate) == checksum) return candidate.string();
  }
  throw UsageError(fmt::format(
      "the run used `{0}` '{1}', which {2} and of which it has no copy; set `{0}` to the same data",
      option, path.string(), checksum.empty() ? "was in memory" : "has moved or changed"));
}

void StoredInputs::apply_scalar_settings(InputOptions& input, Record& inherited) const {
  const bool is_file = !input.expression.data;
  const bool was_file = !get_checksum("expression").empty();
  const std::filesystem::path path = input.expression.path;
  const std::filesystem::path stored_path = get_setting("expression");
  const bool has_same_extension = get_format_extension(path) == get_format_extension(stored_path);
  const auto is_applicable = [&](std::string_view option) {
    // A transposed copy is recognised by its gene names.
    if (option == "orientation")
      return is_file && was_file && path.filename() == stored_path.filename();
    if (option == "min_cells") return !stored_.record.names("settings/pseudobulk").empty();
    if (std::ranges::contains(text_layout_options, option)) {
      return is_file && was_file && has_same_extension;
    }
    if (std::ranges::contains(container_options, option)) {
      return !is_file || !was_file || has_same_extension;
    }
    // The rank of the reduction does not change the values.
    return option != "components";
  };

  InputOptions defaults;
  OptionList default_options;
  OptionList options;
  describe_inputs(defaults, RegulatorSource::none, default_options);
  describe_inputs(input, RegulatorSource::none, options);
  for (const auto& [option, default_option] :
       std::views::zip(options.entries(), default_options.entries())) {
    const std::string key = "settings/" + option.name;
    const Record::Value* stored_value = stored_.record.find(key);
    if (stored_value == nullptr || is_input_option(option) || !is_applicable(option.name)) continue;
    const std::string value = format_setting(option.value());
    const std::string stored_text = format_setting(*stored_value);
    if (value == stored_text) continue;
    if (option.value() == default_option.value()) {
      assign_setting(option, stored_.record, key);
      inherited.set(key, *stored_value);
    } else if (!stored_text.empty() || !std::ranges::contains(text_layout_options, option.name)) {
      throw_setting_conflict(option.name, value, stored_text);
    }
  }
}

/// regwire 0.1 recorded only whether the data were single cells. Detecting the type again could
/// preprocess them differently from the run.
void StoredInputs::apply_unrecorded_data_type(InputOptions& input) const {
  if (!get_setting("data_type").empty()) return;
  const bool is_single_cell = stored_.record.find("single_cells") != nullptr;
  const DataType data_type = is_single_cell ? DataType::single_cell : DataType::bulk;
  if (input.data_type && (input.data_type == DataType::single_cell) != is_single_cell) {
    throw_setting_conflict("data_type", data_type_names.get_name(*input.data_type),
                           data_type_names.get_name(data_type));
  }
  input.data_type = data_type;
  // That version dropped no failed library, which on logged values is all that this disables.
  if (!is_single_cell && input.transform == Transform::none) input.min_detected = 0;
}

void StoredInputs::apply_side_input(const std::string& option, TableInput& input) const {
  const std::string stored_path = get_setting(option);
  if (stored_path.empty()) {
    if (input.is_set()) throw_setting_conflict(option, input.path, "");
  } else if (!input.is_set()) {
    input = restore_side_input(option, option);
  }
}

void StoredInputs::apply_batch(InputOptions& input) const {
  const Column* labels = find_batch_annotation();
  if (labels == nullptr) {
    const bool uses_copy = !input.batch.is_set() && find_copy("batch") != nullptr;
    apply_side_input("batch", input.batch);
    if (uses_copy) input.batch_column.clear();
    return;
  }
  const bool names_same_column = !input.batch.data && input.batch.path == labels->name;
  if (input.batch.is_set() && !names_same_column) return;
  if (get_setting("groups").empty() && !input.groups.is_set()) {
    // The column is part of the expression, whose sample names may repeat.
    input.batch = {};
    input.batch_column = labels->name;
    return;
  }

  const Column& stored_samples = stored_.tables.at("samples").at("sample");
  Names samples;
  Names batches;
  for (Index row = 0; row < labels->size(); ++row) {
    samples.push_back(stored_samples.text(row));
    batches.push_back(labels->text(row));
  }
  // Samples that the run dropped need some label too, and are dropped again.
  if (stored_.tables.contains("dropped")) {
    const Table& dropped = stored_.tables.at("dropped");
    const NameIndex sample_index(samples);
    for (Index row = 0; row < dropped.rows(); ++row) {
      const std::string name = dropped.at("name").text(row);
      if (dropped.at("kind").text(row) != "sample" || sample_index.find(name) >= 0) continue;
      samples.push_back(name);
      batches.push_back(labels->text(0));
    }
  }
  Table table;
  table.add("sample", samples).add(labels->name, batches);
  input.batch = {std::move(table), labels->name};
  input.batch_column.clear();
}

Record StoredInputs::apply_settings(InputOptions& input) const {
  Record inherited;
  if (!input.expression.is_set()) {
    const auto paths = find_input_paths("expression");
    if (paths.empty()) {
      throw UsageError(
          fmt::format("`expression` is required, since the run's ('{}') is not a file that exists",
                      get_setting("expression")));
    }
    input.expression = paths.front().string();
    inherited.set("settings/expression", input.expression.path);
  }
  apply_scalar_settings(input, inherited);
  apply_unrecorded_data_type(input);
  const auto record_inherited = [&](const std::string& option, const TableInput& value) {
    if (value.is_set() || get_setting(option).empty()) return;
    inherited.set("settings/" + option, get_setting(option));
  };
  record_inherited("batch", input.batch);
  record_inherited("aliases", input.aliases);
  record_inherited("exclude", input.exclude);
  record_inherited("groups", input.groups);

  apply_batch(input);
  apply_side_input("aliases", input.aliases);
  apply_side_input("exclude", input.exclude);
  if (!input.cells.pseudobulk.empty() && !input.groups.is_set() && !get_setting("groups").empty()) {
    input.groups = restore_side_input("pseudobulk", "groups");
  }
  return inherited;
}

void StoredInputs::verify_side_input(const std::string& option,
                                     const PreprocessedData& preprocessed) const {
  const InputSummary* summary = find_input_summary(preprocessed.diagnostics, option);
  if (summary == nullptr) return;
  const Table* copy = find_copy(option);
  const Column* batch_annotation = option == "batch" ? find_batch_annotation() : nullptr;
  bool is_equal = true;
  if (batch_annotation != nullptr) {
    is_equal = has_same_batches(stored_.tables.at("samples").at("sample"), *batch_annotation,
                                preprocessed.dataset);
  } else if (copy != nullptr && option == "batch") {
    is_equal = has_same_batches(copy->at("sample"), copy->at("batch"), preprocessed.dataset);
  } else if (copy != nullptr) {
    is_equal = collect_rows(*copy) == collect_rows(preprocessed.settings.side_inputs.at(option));
  } else if (!summary->checksum.empty() && !get_checksum(option).empty()) {
    is_equal = summary->checksum == get_checksum(option);
  }
  if (is_equal) return;
  throw UsageError(
      fmt::format("`{0}` ('{1}') conflicts with the run: its content differs from what the run "
                  "used; omit `{0}` "
                  "to use the run's setting",
                  option, summary->path));
}

void StoredInputs::verify_dataset(PreprocessedData& preprocessed) const {
  for (const char* option : {"batch", "aliases", "exclude"})
    verify_side_input(option, preprocessed);

  const auto is_same_file = [&](const std::string& option) {
    const InputSummary* summary = find_input_summary(preprocessed.diagnostics, option);
    return summary != nullptr && !summary->checksum.empty() &&
           summary->checksum == get_checksum(option);
  };
  const auto is_verified = [&](const std::string& option) {
    return get_setting(option).empty() || find_copy(option) != nullptr || is_same_file(option);
  };
  Names unverified;
  for (const char* option : {"expression", "batch", "aliases", "exclude"}) {
    if (!is_verified(option)) unverified.push_back(fmt::format("`{}`", option));
  }
  if (!stored_.record.names("settings/pseudobulk").empty() && !is_verified("groups")) {
    unverified.emplace_back("`groups`");
  }

  const auto error =
      stored_.matrices.contains("tf_expression")
          ? measure_relative_error(stored_.matrices.at("tf_expression"), preprocessed.dataset)
          : std::nullopt;
  if (error > max_relative_error) {
    const std::string message =
        fmt::format("the preprocessed expression of the TFs differs from the run's by {:.0f}%",
                    100 * error.value_or(0));
    if (!unverified.empty()) {
      throw InputError(fmt::format("{}; set {} to the data that the run was computed from", message,
                                   fmt::join(unverified, " and ")));
    }
    preprocessed.diagnostics.warnings.push_back(fmt::format(
        "The inputs are the run's, but {}. Repeat the run with this version.", message));
  }
  if (!error && !get_checksum("expression").empty() && !is_same_file("expression")) {
    preprocessed.diagnostics.warnings.emplace_back(
        "`expression` is not the file that the run was computed from. The results are valid only "
        "if the values are the same.");
  }
}

}  // namespace regwire
