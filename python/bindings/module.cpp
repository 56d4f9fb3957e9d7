#include <csignal>

#include "bindings.hpp"
#include "command_line.hpp"
#include "core/system.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

void set_python_error(const char* class_name, const Error& error) {
  // A message may quote a file that is not UTF-8.
  const nb::object message = nb::bytes(error.what()).attr("decode")("utf-8", "replace");
  PyErr_SetObject(nb::module_::import_("regwire._errors").attr(class_name).ptr(), message.ptr());
}

void translate_exception(const std::exception_ptr& exception, void* /*payload*/) {
  try {
    std::rethrow_exception(exception);
  } catch (const UsageError& error) {
    set_python_error("UsageError", error);
  } catch (const InputError& error) {
    set_python_error("InputError", error);
  } catch (const OutputError& error) {
    set_python_error("OutputError", error);
  } catch (const Error& error) {
    set_python_error("Error", error);
  }
}

int run_with_arguments(const std::vector<nb::bytes>& arguments) {
  std::vector<const char*> pointers;
  for (const nb::bytes& argument : arguments) pointers.push_back(argument.c_str());
  // Python ignores SIGPIPE, but a closed pipe should terminate the command without a message.
  std::signal(SIGPIPE, SIG_DFL);
  return run_command_line(static_cast<int>(pointers.size()), pointers.data());
}

}  // namespace
}  // namespace regwire

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace regwire;
  // Results that a notebook or a Dask worker still references at exit are not leaks.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate_exception);
  module.attr("version") = get_version();
  module.attr("default_seed") = RunSettings().seed;
  module.def("run_command_line", run_with_arguments, nb::arg("arguments"));
  bind_inputs(module);
  bind_results(module);
  bind_commands(module);
  bind_report(module);
}
