#include "bindings.hpp"
#include "runner/execution.hpp"
#include "runner/introspection.hpp"
#include "runner/progress_line.hpp"

namespace regwire {
namespace {

using Path = std::filesystem::path;
/// Maps the path of a temporary file to the path of the workbook that it was converted from.
using OriginalPaths = std::map<std::string, std::string>;

/// Stores a value that Python has already validated against the option's kind.
struct OptionSetter {
  const Option& option;
  nb::handle value;

  template <typename Field>
  void operator()(Field* field) const {
    *field = nb::cast<Field>(value);
  }

  void operator()(const Choice& choice) const {
    choice.set_name(option.name, nb::cast<std::string>(value));
  }

  /// `value` is (path, None) or (label, data). The data is moved from.
  template <typename Data>
  void operator()(Input<Data>* input) const {
    input->path = nb::cast<Path>(value[0]).string();
    const nb::object data = value[1];
    if (data.is_none()) return;
    if constexpr (std::is_same_v<Data, Result>) {
      input->data = nb::cast<ResultHandle&>(data).result;
    } else {
      input->data = std::make_shared<Data>(std::move(nb::cast<Data&>(data)));
    }
  }

  void operator()(std::vector<TableInput>* inputs) const {
    for (const nb::handle item : value) OptionSetter{option, item}(&inputs->emplace_back());
  }
};

void restore_paths(std::string& text, const OriginalPaths& original_paths) {
  for (const auto& [temporary, original] : original_paths) {
    for (auto offset = text.find(temporary); offset != std::string::npos;
         offset = text.find(temporary, offset + original.size())) {
      text.replace(offset, temporary.size(), original);
    }
  }
}

void restore_paths(Names& texts, const OriginalPaths& original_paths) {
  for (std::string& text : texts) restore_paths(text, original_paths);
}

void restore_paths(Result& result, const OriginalPaths& original_paths) {
  restore_paths(result.notes, original_paths);
  restore_paths(result.warnings, original_paths);
  restore_paths(result.summary, original_paths);
  for (auto [key, value] : std::vector(result.record.entries())) {
    if (auto* text = std::get_if<std::string>(&value)) restore_paths(*text, original_paths);
    if (auto* texts = std::get_if<Names>(&value)) restore_paths(*texts, original_paths);
    result.record.set(key, value);
  }
  for (Result& group : result.groups) restore_paths(group, original_paths);
}

/// Calls Python from a run, and defers the first exception until the run has unwound.
class CallbackGuard {
 public:
  /// Checks for signals, then calls `callback` unless it is None. Returns false once any call
  /// raised.
  template <typename... Arguments>
  bool try_call(nb::handle callback, const Arguments&... arguments) {
    const nb::gil_scoped_acquire gil;
    try {
      if (PyErr_CheckSignals() != 0) throw nb::python_error();
      if (!callback.is_none()) callback(arguments...);
    } catch (const nb::python_error&) {
      if (!exception_) exception_ = std::current_exception();
    }
    return !exception_;
  }

  void rethrow_deferred() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::exception_ptr exception_;
};

ResultHandle run_command(const Command& command, int threads, std::uint64_t seed,
                         const std::optional<Path>& output, bool overwrite,
                         nb::handle write_progress, bool can_redraw, nb::handle poll,
                         nb::handle executor, const std::optional<OriginalPaths>& original_paths) {
  CallbackGuard guard;
  std::shared_ptr<Result> result;
  try {
    const nb::gil_scoped_release released;
    ProgressLine line([&](const std::string& text) { guard.try_call(write_progress, text); },
                      can_redraw);
    Execution execution{{.threads = threads, .seed = seed}, output.value_or(Path()), overwrite};
    execution.settings.on_progress = [&](const Progress& progress) {
      line.update(progress);
      return guard.try_call(poll);
    };
    execution.executor = [&](TaskBatch& batch) {
      const nb::gil_scoped_acquire gil;
      if (!executor.is_none()) executor(nb::cast(&batch, nb::rv_policy::reference));
    };
    if (original_paths) {
      execution.amend_result = [&](Result& computed) { restore_paths(computed, *original_paths); };
    }
    result = std::make_shared<Result>(execute_and_save(command, std::move(execution)));
  } catch (const Cancelled&) {
    guard.rethrow_deferred();
    throw;
  }
  guard.rethrow_deferred();
  return {result};
}

void bind_options(nb::module_& module) {
  nb::class_<Option>(module, "Option")
      .def_ro("name", &Option::name)
      .def_ro("help", &Option::help)
      .def_ro("is_required", &Option::is_required)
      .def_prop_ro("kind", get_option_kind)
      .def_prop_ro("default", &Option::value)
      .def_prop_ro("choices",
                   [](const Option& option) {
                     const auto* choice = std::get_if<Choice>(&option.field);
                     return choice != nullptr ? choice->names : Names();
                   })
      .def("set_value", [](const Option& option, nb::handle value) {
        std::visit(OptionSetter{option, value}, option.field);
      });
}

void bind_task_batches(nb::module_& module) {
  nb::class_<TaskBatch>(module, "TaskBatch",
                        "Valid only during the executor call that receives it.")
      .def_prop_ro("key", &TaskBatch::key)
      .def_prop_ro("task_count", &TaskBatch::task_count)
      .def_prop_ro("is_sequential", &TaskBatch::is_sequential)
      .def("list_pending_tasks", &TaskBatch::list_pending_tasks)
      .def("report_progress", &TaskBatch::report_progress, nb::call_guard<nb::gil_scoped_release>())
      .def("get_result", [](const TaskBatch& batch,
                            Index task) { return to_python_bytes(batch.get_result(task)); })
      .def("compute_task",
           [](const TaskBatch& batch, Index task) {
             const std::string bytes = [&] {
               const nb::gil_scoped_release released;
               return batch.compute_result(task);
             }();
             return to_python_bytes(bytes);
           })
      .def("set_result", [](TaskBatch& batch, Index task, const nb::bytes& result) {
        std::string bytes(result.c_str(), result.size());
        const nb::gil_scoped_release released;
        batch.set_result(task, std::move(bytes));
      });
}

std::vector<const Option*> list_options(const Command& command) {
  std::vector<const Option*> options;
  for (const Option& option : command.options.entries()) options.push_back(&option);
  return options;
}

}  // namespace

void bind_commands(nb::module_& module) {
  using namespace nb::literals;
  bind_options(module);
  bind_task_batches(module);
  nb::class_<Command>(module, "Command", "A request that is set through its options and run once.")
      .def_prop_ro("name", [](const Command& command) { return command.info.name; })
      .def_prop_ro("purpose", [](const Command& command) { return command.info.purpose; })
      .def_prop_ro(
          "writes_single_file",
          [](const Command& command) { return command.info.output == OutputKind::single_file; })
      .def_prop_ro("is_distributable",
                   [](const Command& command) { return command.info.is_distributable; })
      .def_prop_ro("main_inputs", list_main_inputs)
      .def_prop_ro("options", list_options)
      .def("run", run_command, nb::kw_only(), "threads"_a, "seed"_a, "output"_a = nb::none(),
           "overwrite"_a = false, "write_progress"_a = nb::none(), "can_redraw"_a = false,
           "poll"_a = nb::none(), "executor"_a = nb::none(), "original_paths"_a = nb::none());
  module.def("make_all_commands", make_all_commands);
  module.def("make_command", make_named_command, "name"_a);
}

}  // namespace regwire
