#include "commands/explain/sample_contrast.hpp"

#include <cmath>

#include <fmt/format.h>

#include "commands/common/name_list.hpp"
#include "commands/common/name_lookup.hpp"
#include "commands/common/sample_groups.hpp"
#include "commands/explain/contributions.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

VectorD make_mean_weights(const LoadedRun& loaded, const Names& names, const char* option) {
  VectorD weights = VectorD::Zero(std::ssize(loaded.activity_columns));
  for (const std::string& name : names) {
    const int sample = find_name_ignoring_case(loaded.data().samples, name);
    if (sample < 0 || loaded.activity_columns[sample] < 0) {
      throw InputError(fmt::format(
          "`{}` ('{}') is not among the samples of both the run and the expression ({})", option,
          name, format_name_list(loaded.activities->columns)));
    }
    weights[sample] += 1 / static_cast<double>(names.size());
  }
  return weights;
}

}  // namespace

SampleContrast make_group_contrast(const ExplainRequest& request, const LoadedRun& loaded,
                                   Diagnostics& diagnostics) {
  const Column& column = get_group_column(loaded.data(), request.column, {});
  const std::vector<int> samples = select_annotated_samples(loaded, {&column}, diagnostics);
  const TextColumn groups = encode_groups(column, samples, request.reference, diagnostics);
  const Names& names = groups.levels;
  const int group = request.group.empty() && names.size() == 2
                        ? 1
                        : find_name_ignoring_case(names, request.group);
  if (group < 1) {
    throw UsageError(fmt::format(
        "`group` {}; expected one of {} (`reference` is '{}')",
        request.group.empty() ? "is required" : fmt::format("('{}') is invalid", request.group),
        format_name_list({names.begin() + 1, names.end()}, max_choices_in_message), names[0]));
  }
  const auto make_group_weights = [&](int code) -> VectorD {
    VectorD weights = VectorD::Zero(std::ssize(loaded.activity_columns));
    for (std::size_t index = 0; index < samples.size(); ++index) {
      if (groups.codes[index] == code) weights[samples[index]] = 1;
    }
    return weights / weights.sum();
  };
  return {make_group_weights(group) - make_group_weights(0),
          fmt::format("in {} minus that in {}", names[group], names[0]), column.name, names[0]};
}

SampleContrast make_named_sample_contrast(const ExplainRequest& request, const LoadedRun& loaded) {
  SampleContrast contrast{make_mean_weights(loaded, request.sample, "sample") -
                              make_mean_weights(loaded, request.against, "against"),
                          "in " + format_name_list(request.sample)};
  if (!request.against.empty())
    contrast.label += " minus that in " + format_name_list(request.against);
  return contrast;
}

SampleContrast make_deviation_contrast(const LoadedRun& loaded, int tf) {
  const VectorD indicator = make_run_indicator(loaded);
  const double sample_count = indicator.sum();
  if (sample_count == 1) return {indicator, "in the only sample"};
  const VectorD activities = get_sample_activities(loaded, tf);
  const VectorD centred = activities - indicator * (activities.sum() / sample_count);
  return {centred.normalized() / std::sqrt(sample_count),
          "as a standard deviation over the samples"};
}

}  // namespace regwire
