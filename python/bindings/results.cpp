#include "bindings.hpp"
#include "report/report.hpp"
#include "run/load_run.hpp"
#include "run/serialization.hpp"
#include "runner/execution.hpp"

namespace regwire {
namespace {

/// Returns (levels, codes) for a text column, and an array for a numeric one.
nb::object make_column_view(ColumnValues& column, nb::handle owner) {
  return std::visit(
      [&]<typename Values>(Values& values) -> nb::object {
        if constexpr (std::is_same_v<Values, TextColumn>) {
          return nb::make_tuple(
              values.levels, make_array_view(values.codes.data(), std::ssize(values.codes), owner));
        } else {
          return make_array_view(values.data(), std::ssize(values), owner);
        }
      },
      column);
}

nb::list make_table_view(ResultHandle& handle, const std::string& name) {
  nb::list columns;
  for (Column& column : handle.result->tables.at(name).columns) {
    columns.append(nb::make_tuple(column.name, make_column_view(column.values, nb::find(handle))));
  }
  return columns;
}

nb::tuple make_matrix_view(ResultHandle& handle, const std::string& name) {
  LabelledMatrix& matrix = handle.result->matrices.at(name);
  return nb::make_tuple(
      matrix.index_name, matrix.rows, matrix.columns,
      make_array_view(matrix.values.data(), matrix.values.size(), nb::find(handle)));
}

template <auto Member>
Names list_keys(const ResultHandle& handle) {
  Names keys;
  for (const auto& entry : *handle.result.*Member) keys.push_back(entry.first);
  return keys;
}

std::vector<ResultHandle> get_groups(const ResultHandle& handle) {
  std::vector<ResultHandle> groups;
  for (Result& group : handle.result->groups) groups.push_back({{handle.result, &group}});
  return groups;
}

/// Is cancelled by Ctrl-C. The caller must catch `Cancelled` and raise the pending Python error.
RunContext make_interruptible_context() {
  return RunContext({.on_progress = [](const Progress& /*progress*/) {
    const nb::gil_scoped_acquire gil;
    return PyErr_CheckSignals() == 0;
  }});
}

ResultHandle load_handle(const std::filesystem::path& directory) try {
  const nb::gil_scoped_release released;
  return {
      std::const_pointer_cast<Result>(load_run(directory.string(), make_interruptible_context()))};
} catch (const Cancelled&) {
  throw nb::python_error();
}

void save_handle(ResultHandle& handle, const std::filesystem::path& output_path,
                 bool overwrite) try {
  const OutputKind output = make_named_command(handle.result->command).info.output;
  const nb::gil_scoped_release released;
  save_output(*handle.result, output, output_path, overwrite, make_interruptible_context());
} catch (const Cancelled&) {
  throw nb::python_error();
}

}  // namespace

void bind_results(nb::module_& module) {
  nb::class_<ResultHandle>(module, "Result")
      .def_static("load", load_handle)
      .def_static("from_bytes",
                  [](const nb::bytes& bytes) {
                    return ResultHandle{std::make_shared<Result>(
                        deserialize_result({bytes.c_str(), bytes.size()}))};
                  })
      .def("to_bytes",
           [](const ResultHandle& handle) { return to_python_bytes(serialize(*handle.result)); })
      .def("save", save_handle)
      .def("attach_report", [](ResultHandle& handle) { attach_report(*handle.result); })
      .def("get_record_json",
           [](const ResultHandle& handle) { return handle.result->make_full_record().to_json(); })
      .def("list_tables", list_keys<&Result::tables>)
      .def("list_matrices", list_keys<&Result::matrices>)
      .def("list_files", list_keys<&Result::files>)
      .def("get_table", make_table_view)
      .def("get_matrix", make_matrix_view)
      .def("get_file",
           [](const ResultHandle& handle, const std::string& name) {
             return to_python_bytes(handle.result->files.at(name));
           })
      .def("get_groups", get_groups);
  module.def("read_run_metadata", [](const std::filesystem::path& directory) {
    return read_run_metadata(directory).to_json();
  });
}

}  // namespace regwire
