#include "arguments.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "core/system.hpp"
#include "option_spelling.hpp"
#include "regwire/core/errors.hpp"
#include "runner/registry.hpp"

namespace regwire {
namespace {

constexpr int max_thread_count = 1024;

/// Adds one option to a subcommand, according to the type of its field.
struct OptionBinder {
  CLI::App& app;
  const Option& option;

  [[nodiscard]] std::string format_flags() const {
    if (option.is_positional) return option.name;
    return (option.short_flag != 0 ? fmt::format("-{},", option.short_flag) : "") +
           to_long_flag(option.name);
  }

  CLI::Option* operator()(bool* field) const {
    return app.add_flag(
        *field ? fmt::format("{},!{}", format_flags(), to_long_flag("no_" + option.name))
               : format_flags(),
        *field, option.help);
  }

  template <typename Field>
  CLI::Option* operator()(Field* field) const {
    return app.add_option(format_flags(), *field, option.help)->capture_default_str();
  }

  template <typename Item>
  CLI::Option* operator()(std::vector<Item>* field) const {
    CLI::Option* cli_option = app.add_option(format_flags(), *field, option.help);
    if (std::is_arithmetic_v<Item>) cli_option->delimiter(',');
    return field->empty() ? cli_option : cli_option->capture_default_str();
  }

  template <typename Number>
  CLI::Option* operator()(std::optional<Number>* field) const {
    return app.add_option_function<Number>(
        format_flags(), [field](const Number& number) { *field = number; }, option.help);
  }

  template <typename Data>
  CLI::Option* operator()(Input<Data>* input) const {
    return app.add_option(format_flags(), input->path, option.help)->type_name("PATH");
  }

  CLI::Option* operator()(std::vector<TableInput>* inputs) const {
    const auto store = [inputs](const Names& paths) { inputs->assign(paths.begin(), paths.end()); };
    return app.add_option_function<Names>(format_flags(), store, option.help)->type_name("PATH");
  }

  CLI::Option* operator()(const Choice& choice) const {
    const auto store = [&choice, name = option.name](const std::string& selected) {
      choice.set_name(name, selected);
    };
    CLI::Option* cli_option =
        app.add_option_function<std::string>(format_flags(), store, option.help);
    if (choice.get_index() >= 0) cli_option->default_str(choice.names[choice.get_index()]);
    return cli_option->type_name(fmt::format("{{{}}}", fmt::join(choice.names, ",")));
  }
};

const char* get_output_help(OutputKind output) {
  switch (output) {
    case OutputKind::directory: return "The directory for the result";
    case OutputKind::working_directory:
      return "The directory for the result (default: the working directory)";
    case OutputKind::inside_run:
      return "The directory for the result (default: one inside the run's)";
    case OutputKind::printed: return "Also save the result in this directory";
    case OutputKind::single_file: return "The file to write (default: standard output)";
  }
  return "";
}

void add_shared_options(CLI::App& app, OutputKind output, Invocation& shared) {
  app.option_defaults()->group("Running");
  app.add_option("-o,--output", shared.output, get_output_help(output))
      ->type_name("PATH")
      ->required(output == OutputKind::directory);
  app.add_flag("--overwrite", shared.overwrite, "Replace a previous result of this command");
  app.add_option("--threads", shared.settings.threads,
                 "The number of threads (default: all CPUs allocated to this job)")
      ->check(CLI::Range(0, max_thread_count).description(""));
  app.add_option("--seed", shared.settings.seed, "Equal input and seed give equal results")
      ->capture_default_str();
  app.add_flag("-q,--quiet", shared.quiet, "Show only warnings and errors on standard error");
  if (output != OutputKind::single_file) {
    app.add_flag("--json", shared.json, "Print the run's record as JSON on standard output");
  }
}

}  // namespace

std::variant<Invocation, int> parse_arguments(int argc, const char* const* argv) {
  CLI::App app("Regulatory networks and TF activities from gene expression and a prior network",
               "regwire");
  app.set_version_flag("--version", fmt::format("regwire {}", get_version()));
  app.require_subcommand(0, 1);

  Invocation invocation;
  std::vector<Command> commands = make_all_commands();
  for (const Command& command : commands) {
    CLI::App& subcommand = *app.add_subcommand(command.info.name, command.info.purpose);
    subcommand.footer("Example:\n  " + command.info.example);
    for (const Option& option : command.options.entries()) {
      std::visit(OptionBinder{subcommand, option}, option.field)
          ->group(option.section)
          ->required(option.is_required);
    }
    add_shared_options(subcommand, command.info.output, invocation);
  }
  app.footer("regwire COMMAND --help describes a command.");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    const auto selected = app.get_subcommands();
    throw UsageError(fmt::format("{}\nSee: regwire {}--help", error.what(),
                                 selected.empty() ? "" : selected.front()->get_name() + " "));
  }
  for (Command& command : commands) {
    if (!app.got_subcommand(command.info.name)) continue;
    invocation.command = std::move(command);
    return invocation;
  }
  throw UsageError("a command is required\n\n" + app.help());
}

}  // namespace regwire
