#include "commands/export/command.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "commands/export/edge_values.hpp"
#include "core/indices.hpp"
#include "io/write_formats.hpp"
#include "io/write_table.hpp"
#include "regwire/core/errors.hpp"
#include "run/load_run.hpp"

namespace regwire {
namespace {

const EnumNames<ExportFormat> export_format_names{
    {ExportFormat::graphml, "graphml"},   {ExportFormat::sif, "sif"},
    {ExportFormat::gmt, "gmt"},           {ExportFormat::decoupler, "decoupler"},
    {ExportFormat::pyscenic, "pyscenic"}, {ExportFormat::viper, "viper"},
    {ExportFormat::beeline, "beeline"},   {ExportFormat::dream, "dream"},
    {ExportFormat::xlsx, "xlsx"}};

/// The limit that the DREAM5 challenge set on a submission.
constexpr Index max_dream_edge_count = 100'000;

struct ExportedFile {
  std::string name;
  std::string content;
};

const Result* select_group(const Result* source_run, const ExportRequest& request) {
  if (source_run->groups.empty()) {
    if (request.group.empty()) return source_run;
    throw UsageError(
        fmt::format("`group` is '{}', but {} has no groups", request.group, request.run.path));
  }
  Names labels;
  for (const Result& group : source_run->groups) {
    if (group.group == request.group) return &group;
    labels.push_back(group.group);
  }
  throw UsageError(fmt::format("{} has a network for each group; set `group` to one of: {}",
                               request.run.path, fmt::join(labels, ", ")));
}

Table copy_endpoints(const Table& edges, const char* source_header, const char* target_header) {
  Table table;
  table.add(source_header, edges.at("source").values).add(target_header, edges.at("target").values);
  return table;
}

Table to_table(const LabelledMatrix& matrix) {
  Table table;
  table.add(matrix.index_name, matrix.rows);
  for (Index index = 0; index < matrix.values.cols(); ++index) {
    const auto column = matrix.values.col(index);
    table.add(matrix.columns[index], std::vector<float>(column.begin(), column.end()));
  }
  return table;
}

std::string format_run_workbook(const Result& source_run, const Table& edges, Names& warnings) {
  std::vector<WorkbookSheet> sheets{{"edges", &edges}};
  const auto add_sheet = [&](const std::string& name, const Table* table, bool is_within_limits) {
    if (is_within_limits) {
      sheets.push_back({name, table});
    } else {
      warnings.push_back(
          fmt::format("the table {} exceeds the size of a sheet, and is omitted", name));
    }
  };
  Table activities;
  if (const auto entry = source_run.matrices.find("activities");
      entry != source_run.matrices.end()) {
    const bool is_within_limits = entry->second.values.cols() < max_sheet_columns;
    if (is_within_limits) activities = to_table(entry->second);
    add_sheet(entry->first, &activities, is_within_limits);
  }
  for (const char* name : {"regulators", "removed", "dropped", "samples"}) {
    if (const auto entry = source_run.tables.find(name); entry != source_run.tables.end()) {
      add_sheet(name, &entry->second, entry->second.rows() <= max_sheet_rows);
    }
  }
  return to_workbook(sheets);
}

ExportedFile format_network(const Result& source_run, const Table& edges,
                            const ExportRequest& request, Names& warnings, const RunContext& run) {
  const auto format_delimited = [&](const std::string& stem, const Table& table) {
    return ExportedFile{stem + (request.csv ? ".csv" : ".tsv"),
                        to_text(table, run, {.separator = request.csv ? ',' : '\t'})};
  };
  const auto make_importance_table = [&](const char* source, const char* target,
                                         const char* value) {
    return copy_endpoints(edges, source, target).add(value, compute_export_importances(edges));
  };
  switch (*request.format) {
    case ExportFormat::graphml: return {"network.graphml", to_graphml(edges)};
    case ExportFormat::sif: return {"network.sif", format_sif(edges)};
    case ExportFormat::gmt: return {"regulons.gmt", format_gmt(edges)};
    case ExportFormat::decoupler:
      if (edges.find("weight") == nullptr) {
        warnings.emplace_back(
            "the run has no signs, so decoupler will treat every edge as activating");
      }
      return format_delimited(
          "net",
          copy_endpoints(edges, "source", "target").add("weight", compute_export_weights(edges)));
    case ExportFormat::pyscenic:
      return format_delimited("adjacencies", make_importance_table("TF", "target", "importance"));
    case ExportFormat::viper:
      return format_delimited("regulons",
                              copy_endpoints(edges, "regulator", "target")
                                  .add("mor", compute_export_signs(edges))
                                  .add("likelihood", compute_export_likelihoods(edges)));
    case ExportFormat::beeline:
      return {"rankedEdges.csv",
              to_text(make_importance_table("Gene1", "Gene2", "EdgeWeight"), run)};
    case ExportFormat::dream:
      return {"prediction.txt", to_text(make_importance_table("", "", ""), run, {.header = false})};
    case ExportFormat::xlsx:
      return {"network.xlsx", format_run_workbook(source_run, edges, warnings)};
  }
  throw UsageError("`format` is not a valid ExportFormat");
}

Result run_export(const ExportRequest& request, const RunContext& run) {
  const std::shared_ptr<const Result> loaded = load_run(request.run, run);
  const Result& source_run = *select_group(loaded.get(), request);
  const auto entry = source_run.tables.find("edges");
  if (entry == source_run.tables.end()) {
    throw InputError(fmt::format("{} is a result of {}, which has no network to export",
                                 request.run.path, source_run.command));
  }
  const Index total_count = entry->second.rows();
  const Index default_limit =
      request.format == ExportFormat::dream ? max_dream_edge_count : total_count;
  const Index limit = request.max_edges ? *request.max_edges : default_limit;
  const Table edges = entry->second.select_rows(make_index_range(std::min(total_count, limit)));

  Result result;
  ExportedFile file = format_network(source_run, edges, request, result.warnings, run);
  result.files[file.name] = std::move(file.content);
  result.record.set("edges", edges.rows());
  result.summary = edges.rows() == total_count ? fmt::format("Exported {} edges.", total_count)
                                               : fmt::format("Exported the best {} of {} edges.",
                                                             edges.rows(), total_count);
  return result;
}

}  // namespace

void describe_options(ExportRequest& request, OptionList& options) {
  options.add("run", request.run, "A run directory").set_positional();
  options
      .add_choice(
          "format", request.format, export_format_names,
          "graphml and sif are for Cytoscape, and xlsx keeps names as text in a spreadsheet")
      .set_short_flag('f')
      .set_required();
  options
      .add("max_edges", request.max_edges, "Only the best edges (default: all; for dream, 100000)")
      .set_min(1);
  options.add("group", request.group,
              "The group to export, of a run that has one network for each");
  options.add("csv", request.csv, "Commas instead of tabs, for decoupler, pyscenic and viper")
      .set_implied_by_extension(".csv");
}

Result export_network(ExportRequest request, const RunContext& run) {
  return run_request("export", request, run, run_export);
}

Command make_export_command() {
  return make_command(
      {.name = "export",
       .purpose = "Write a run's network for Cytoscape, decoupler, pySCENIC and others",
       .example = "regwire export results --format graphml -o network.graphml",
       .output = OutputKind::single_file},
      &export_network);
}

}  // namespace regwire
