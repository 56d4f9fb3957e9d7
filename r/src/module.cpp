// The routines that the R code calls through `.Call`.

#include "run/load_run.hpp"
#include "runner/execution.hpp"
#include "runner/introspection.hpp"
#include "runner/progress_line.hpp"
#include "runner/registry.hpp"

#include "bindings.h"

namespace regwire {
namespace {

using namespace cpp11::literals;

/// Polls for Ctrl-C from a run, and defers R's jump until the run has unwound.
class InterruptGuard {
 public:
  /// Returns false once R has signalled an interrupt or a time limit.
  bool poll_interrupt() {
    if (exception_) return false;
    try {
      cpp11::check_user_interrupt();
    } catch (const cpp11::unwind_exception&) {
      exception_ = std::current_exception();
    }
    return !exception_;
  }

  void rethrow_deferred() const {
    if (exception_) std::rethrow_exception(exception_);
  }

 private:
  std::exception_ptr exception_;
};

/// Returns `function(settings)`, with a progress callback in `settings` that Ctrl-C cancels.
template <typename Function>
auto run_interruptibly(const Function& function, ProgressLine* progress_line = nullptr) {
  InterruptGuard guard;
  RunSettings settings;
  settings.on_progress = [&](const Progress& progress) {
    if (progress_line != nullptr) progress_line->update(progress);
    return guard.poll_interrupt();
  };
  try {
    auto value = function(std::move(settings));
    guard.rethrow_deferred();
    return value;
  } catch (const Error&) {
    guard.rethrow_deferred();
    throw;
  }
}

void signal_error(const char* condition_class, const Error& error) {
  cpp11::package("regwire")["throw_error"](condition_class, to_r(Names{error.what()}));
}

/// Adapts `function` to `.Call`: the library's exceptions become R conditions of matching classes.
template <auto Function, typename... Arguments>
SEXP call_routine(Arguments... arguments) {
  BEGIN_CPP11
  try {
    return Function(arguments...);
  } catch (const UsageError& error) {
    signal_error("regwire_usage_error", error);
  } catch (const InputError& error) {
    signal_error("regwire_input_error", error);
  } catch (const OutputError& error) {
    signal_error("regwire_output_error", error);
  } catch (const Error& error) {
    signal_error("regwire_error", error);
  }
  END_CPP11
}

cpp11::sexp describe_option(const Option& option) {
  const auto* choice = std::get_if<Choice>(&option.field);
  return static_cast<SEXP>(cpp11::writable::list(
      {"name"_nm = option.name, "help"_nm = option.help,
       "kind"_nm = std::string(get_option_kind(option)), "is_required"_nm = option.is_required,
       "default"_nm = to_r(option.value()),
       "choices"_nm = to_r(choice != nullptr ? choice->names : Names())}));
}

cpp11::sexp describe_command(SEXP name) {
  const Command command = make_named_command(cpp11::as_cpp<std::string>(name));
  cpp11::writable::list options;
  for (const Option& option : command.options.entries()) options.push_back(describe_option(option));
  return static_cast<SEXP>(cpp11::writable::list(
      {"name"_nm = command.info.name, "purpose"_nm = command.info.purpose,
       "writes_single_file"_nm = command.info.output == OutputKind::single_file,
       "main_inputs"_nm = to_r(list_main_inputs(command)),
       "default_seed"_nm = static_cast<double>(RunSettings().seed), "options"_nm = options}));
}

cpp11::sexp list_commands() {
  Names names;
  for (const Command& command : make_all_commands()) names.push_back(command.info.name);
  return to_r(names);
}

/// `execution_list` has `output`, `overwrite`, `threads`, `seed`, `quiet` and `is_terminal`.
cpp11::sexp run_command(SEXP name, SEXP option_list, SEXP execution_list) {
  const Command command = make_named_command(cpp11::as_cpp<std::string>(name));
  const cpp11::list values(option_list);
  for (const Option& option : command.options.entries()) {
    if (const SEXP value = values[option.name]; !Rf_isNull(value)) set_option(option, value);
  }
  const cpp11::list arguments(execution_list);
  const int thread_count = cpp11::as_cpp<int>(arguments["threads"]);
  const auto seed = static_cast<std::uint64_t>(cpp11::as_cpp<double>(arguments["seed"]));
  const auto output = cpp11::as_cpp<std::string>(arguments["output"]);
  const bool overwrite = cpp11::as_cpp<bool>(arguments["overwrite"]);
  const bool is_quiet = cpp11::as_cpp<bool>(arguments["quiet"]);
  ProgressLine line([](const std::string& text) { REprintf("%s", text.c_str()); },
                    cpp11::as_cpp<bool>(arguments["is_terminal"]));
  const auto execute = [&](RunSettings settings) {
    settings.threads = thread_count;
    settings.seed = seed;
    return std::make_shared<Result>(
        execute_and_save(command, {std::move(settings), output, overwrite}));
  };
  return make_handle(run_interruptibly(execute, is_quiet ? nullptr : &line));
}

cpp11::sexp load_handle(SEXP directory) {
  const auto path = cpp11::as_cpp<std::string>(directory);
  return make_handle(run_interruptibly([&](RunSettings settings) {
    return std::const_pointer_cast<Result>(load_run(path, RunContext(std::move(settings))));
  }));
}

cpp11::sexp save_handle(SEXP handle, SEXP output, SEXP overwrite) {
  Result& result = *get_result(handle);
  const auto path = cpp11::as_cpp<std::string>(output);
  const bool can_overwrite = cpp11::as_cpp<bool>(overwrite);
  return run_interruptibly([&](RunSettings settings) {
    save_output(result, make_named_command(result.command).info.output, path, can_overwrite,
                RunContext(std::move(settings)));
    return R_NilValue;
  });
}

cpp11::sexp describe_handle(SEXP handle) { return describe_result(get_result(handle)); }

cpp11::sexp read_metadata(SEXP directory) {
  return to_r(read_run_metadata(cpp11::as_cpp<std::string>(directory)));
}

cpp11::sexp get_table(SEXP handle, SEXP name) {
  return to_r(get_result(handle)->tables.at(cpp11::as_cpp<std::string>(name)));
}

cpp11::sexp get_matrix(SEXP handle, SEXP name) {
  return to_r(get_result(handle)->matrices.at(cpp11::as_cpp<std::string>(name)));
}

cpp11::sexp get_file(SEXP handle, SEXP name) {
  return to_raw_vector(get_result(handle)->files.at(cpp11::as_cpp<std::string>(name)));
}

template <auto Function>
R_CallMethodDef define_routine(const char* name) {
  return [name]<typename... Arguments>(cpp11::sexp (* /*function*/)(Arguments...)) {
    SEXP (*const routine)(Arguments...) = call_routine<Function, Arguments...>;
    // void (*)() is the generic function pointer, for which GCC allows the cast without a warning.
    return R_CallMethodDef{name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(routine)),
                           sizeof...(Arguments)};
  }(Function);
}

}  // namespace
}  // namespace regwire

// NOLINTNEXTLINE(readability-identifier-naming): R defines this name.
extern "C" [[gnu::visibility("default")]] void R_init_regwire(DllInfo* library) {
  using namespace regwire;
  static const R_CallMethodDef routines[] = {define_routine<list_commands>("list_commands"),
                                             define_routine<describe_command>("describe_command"),
                                             define_routine<run_command>("run_command"),
                                             define_routine<load_handle>("load_handle"),
                                             define_routine<save_handle>("save_handle"),
                                             define_routine<describe_handle>("describe_handle"),
                                             define_routine<read_metadata>("read_metadata"),
                                             define_routine<get_table>("get_table"),
                                             define_routine<get_matrix>("get_matrix"),
                                             define_routine<get_file>("get_file"),
                                             {nullptr, nullptr, 0}};
  R_registerRoutines(library, nullptr, routines, nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
  register_handle_class(library);
}
