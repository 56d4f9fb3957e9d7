#include "commands/compare/config.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "commands/common/name_lookup.hpp"
#include "commands/common/sample_groups.hpp"
#include "core/ascii.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Drops the samples whose value is not finite, such as cells outside a trajectory.
void select_finite_samples(const Dataset& data, ComparisonConfig& config,
                           Diagnostics& diagnostics) {
  const std::string& name = config.variable->name;
  const TextColumn labels = encode_levels(*config.variable, config.samples);
  const auto values = parse_numbers({name, labels});
  if (!values) {
    throw InputError(
        fmt::format("`trend` ('{}') must be a numeric column, but it has the values {}", name,
                    format_name_list(labels.levels)));
  }
  std::vector<int> finite_samples;
  for (std::size_t index = 0; index < config.samples.size(); ++index) {
    const int sample = config.samples[index];
    if (std::isfinite((*values)[index])) {
      finite_samples.push_back(sample);
    } else {
      diagnostics.dropped.push_back({"sample", data.samples[sample], "", "has no finite " + name});
    }
  }
  config.samples = std::move(finite_samples);
}

void resolve_reference(const std::string& reference, ComparisonConfig& config,
                       Diagnostics& diagnostics) {
  if (to_lower_case(reference) == comparison_kind_names.get_name(ComparisonKind::rest)) {
    if (find_name_ignoring_case(encode_levels(*config.variable, config.samples).levels, reference) <
        0) {
      config.kind = ComparisonKind::rest;
      return;
    }
    diagnostics.notes.push_back(fmt::format(
        "`reference` is the group '{}'; rename it to compare each group with all others",
        reference));
  }
  config.reference =
      encode_groups(*config.variable, config.samples, reference, diagnostics).levels[0];
}

}  // namespace

void validate_comparison(const ComparisonOptions& options) {
  if (!options.trend.empty() && !(options.column.empty() && options.reference.empty())) {
    throw UsageError(fmt::format(
        "`trend` ('{}') cannot be combined with `column` or `reference`; set `by` for one trend in "
        "each group",
        options.trend));
  }
}

ComparisonConfig resolve_comparison(const LoadedRun& loaded, const ComparisonOptions& options,
                                    int min_cells, Diagnostics& diagnostics) {
  const Dataset& data = loaded.data();
  std::vector<const Column*> columns;
  const auto add_column = [&](const std::string& name) {
    return name.empty() ? nullptr : columns.emplace_back(&get_annotation(data, name));
  };
  ComparisonConfig config;
  for (const std::string& name : options.covariates) {
    if (!name.empty()) config.covariates.push_back(add_column(name));
  }
  config.pair = add_column(options.pair);
  config.donor = add_column(options.donor);
  config.by = add_column(options.by);
  const bool is_trend = !options.trend.empty();
  config.variable = is_trend ? &get_annotation(data, options.trend)
                             : &get_group_column(data, options.column, columns);
  if (config.variable == config.by) {
    throw UsageError(fmt::format("`by` ('{}') must differ from `{}`", options.by,
                                 is_trend ? "trend" : "column"));
  }
  columns.push_back(config.variable);
  config.samples = select_annotated_samples(loaded, columns, diagnostics);
  if (is_trend) {
    config.kind = ComparisonKind::trend;
    select_finite_samples(data, config, diagnostics);
  } else {
    resolve_reference(options.reference, config, diagnostics);
  }
  if (config.samples.empty()) {
    throw InputError(
        fmt::format("no sample has a value in the column '{}' and in every other "
                    "column that the comparison uses",
                    config.variable->name));
  }

  const bool is_single_cell = data.data_type == DataType::single_cell;
  config.has_replicates = !is_single_cell || config.donor != nullptr;
  config.min_cells = is_single_cell ? min_cells : 0;
  config.tests = options.tests;
  if (!config.has_replicates) {
    diagnostics.warnings.emplace_back(
        "Cells are not replicates, so only the test against other genes is reported, and it "
        "describes these cells only. Set `donor` to the column of donors to test whether the "
        "results replicate.");
  }
  return config;
}

}  // namespace regwire
