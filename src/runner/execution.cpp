#include "runner/execution.hpp"

#include <fmt/format.h>

#include "report/report.hpp"
#include "run/run_directory.hpp"
#include "runner/run_identity.hpp"

namespace regwire {
namespace {

/// Other tools select the separator by a file's extension, so the content must agree with it.
void apply_output_extension(const OptionList& options, const std::filesystem::path& file) {
  for (const Option& option : options.entries()) {
    if (!option.implied_by_extension.empty() && file.extension() == option.implied_by_extension) {
      *std::get<bool*>(option.field) = true;
    }
  }
}

/// The paths of the inputs that are files, with the companion files of each.
Names list_input_paths(const OptionList& options) {
  Names paths;
  const auto add_input = [&](const auto& input) {
    if (input.data) return;
    for (const auto& file : list_regular_input_files(input.path)) paths.push_back(file);
  };
  for (const Option& option : options.entries()) {
    if (const auto* input = std::get_if<ExpressionInput*>(&option.field)) add_input(**input);
    if (const auto* input = std::get_if<TableInput*>(&option.field)) add_input(**input);
    if (const auto* input = std::get_if<ResultInput*>(&option.field)) add_input(**input);
    if (const auto* inputs = std::get_if<std::vector<TableInput>*>(&option.field)) {
      std::ranges::for_each(**inputs, add_input);
    }
  }
  return paths;
}

void write_output(Result& result, OutputKind output_kind, const std::filesystem::path& output_path,
                  const OverwritePolicy& policy, const RunContext& run) {
  if (output_kind == OutputKind::single_file) return write_output_file(result, output_path, policy);
  attach_report(result);
  write_run_directory(result, output_path, policy, run);
}

}  // namespace

std::filesystem::path resolve_path_inside_run(const Command& command) {
  for (const Option& option : command.options.entries()) {
    if (const auto* run = std::get_if<ResultInput*>(&option.field)) {
      const std::filesystem::path directory = (*run)->path;
      if (!std::filesystem::is_directory(directory)) {
        throw InputError(fmt::format("{} is not a run directory", directory.string()));
      }
      return directory / command.info.name;
    }
  }
  return {};
}

Result execute_and_save(const Command& command, Execution execution) {
  const CommandInfo& info = command.info;
  const std::filesystem::path& output_path = execution.output_path;
  command.options.validate();
  const OverwritePolicy policy{execution.overwrite, list_input_paths(command.options)};
  std::shared_ptr<CheckpointLog> log;
  if (!output_path.empty() && info.output != OutputKind::single_file) {
    check_run_directory(output_path, info.name, info.main_files, policy);
    log = open_checkpoint_log(command, execution.settings.seed, output_path);
  } else if (!output_path.empty()) {
    check_output_file(output_path, policy);
    apply_output_extension(command.options, output_path);
  }
  execution.settings.checkpoint_store =
      std::make_shared<CheckpointStore>(log, std::move(execution.executor));
  const RunContext run(std::move(execution.settings));
  try {
    Result result = command.execute(run);
    record_interpretation(result);
    if (execution.amend_result) execution.amend_result(result);
    if (log && log->resumed_count() > 0) result.record.set("resumed_parts", log->resumed_count());
    if (!output_path.empty()) write_output(result, info.output, output_path, policy, run);
    if (log) log->remove_files();
    return result;
  } catch (const Cancelled&) {
    if (log && log->has_checkpoints()) throw CancelledWithCheckpoints();
    throw;
  }
}

void save_output(Result& result, OutputKind output_kind, const std::filesystem::path& output_path,
                 bool overwrite, const RunContext& run) {
  write_output(result, output_kind, output_path, {overwrite}, run);
}

}  // namespace regwire
