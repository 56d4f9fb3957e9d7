// The parts of the report that regwire.pl and the notebook summary share with it.

#include "bindings.hpp"
#include "report/command_reports.hpp"
#include "report/heatmap.hpp"
#include "report/motifs.hpp"
#include "report/palette.hpp"
#include "report/result_access.hpp"
#include "report/test_ranking.hpp"

namespace regwire {
namespace {

void bind_palette(nb::module_& module) {
  using reporting::Palette;
  nb::class_<Palette>(module, "Palette")
      .def(nb::init())
      .def_prop_ro("colors", &Palette::get_named_colors)
      .def_ro("groups", &Palette::groups)
      .def_ro("diverging", &Palette::diverging)
      .def_ro("sequential", &Palette::sequential);
}

void bind_heatmap(nb::module_& module) {
  using reporting::Heatmap;
  nb::class_<Heatmap>(module, "Heatmap")
      .def_prop_ro("rows", [](const Heatmap& heatmap) { return heatmap.cells.rows; })
      .def_prop_ro("columns", [](const Heatmap& heatmap) { return heatmap.cells.columns; })
      .def_prop_ro("row_major_values",
                   [](const Heatmap& heatmap) {
                     const Matrix& values = heatmap.cells.values;
                     return std::vector<float>(values.data(), values.data() + values.size());
                   })
      .def_ro("color_limit", &Heatmap::color_limit)
      .def_ro("value_label", &Heatmap::value_label);
  module.def(
      "make_heatmap",
      [](const ResultHandle& handle, const std::variant<Index, std::vector<int>>& tfs,
         const std::optional<std::string>& group_column) {
        return reporting::make_heatmap(*handle.result, tfs, group_column);
      },
      nb::arg("result"), nb::arg("tfs"), nb::arg("group_column").none());
}

struct DotPlotSelection {
  std::string table_name;
  Names tfs;
  Names conditions;
  std::vector<int> row_conditions;  ///< An index into `conditions` for each row of the table.
};

std::optional<DotPlotSelection> select_dot_plot(const ResultHandle& handle, Index count) {
  const auto tests = reporting::find_tf_tests(*handle.result);
  if (!tests) return std::nullopt;
  return DotPlotSelection{tests->table_name, reporting::select_dot_plot_tfs(*tests, count),
                          tests->conditions.levels, tests->conditions.codes};
}

void bind_dot_plot(nb::module_& module) {
  nb::class_<DotPlotSelection>(module, "DotPlotSelection")
      .def_ro("table_name", &DotPlotSelection::table_name)
      .def_ro("tfs", &DotPlotSelection::tfs)
      .def_ro("conditions", &DotPlotSelection::conditions)
      .def_ro("row_conditions", &DotPlotSelection::row_conditions);
  module.def("select_dot_plot", select_dot_plot);
}

/// By status; empty unless the result revises a prior.
std::map<std::string, Index> count_edges_by_status(const ResultHandle& handle) {
  const auto counts = reporting::count_edges(*handle.result);
  if (!counts) return {};
  return {{"kept", counts->kept}, {"added", counts->added}, {"removed", counts->removed}};
}

}  // namespace

void bind_report(nb::module_& module) {
  bind_palette(module);
  bind_heatmap(module);
  bind_dot_plot(module);
  module.def("compute_information_content", [](const ResultHandle& handle) {
    return reporting::compute_information_content(handle.result->tables.at("motifs"));
  });
  module.def("count_edges", count_edges_by_status);
  module.def("get_significance_level", [](const ResultHandle& handle) {
    return reporting::get_significance_level(*handle.result);
  });
}

}  // namespace regwire
