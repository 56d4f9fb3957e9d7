#include "commands/common/forest_options.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/indices.hpp"

namespace regwire {

void describe_max_samples(int& max_samples, OptionList& options) {
  options.add("max_samples", max_samples, "With more samples or cells, use a random subset")
      .set_range(min_forest_sample_count, ForestRegressor::max_sample_count);
}

Matrix subsample_expression(const Dataset& data, int max_samples, Diagnostics& diagnostics,
                            const RunContext& run) {
  std::vector<int> samples =
      Random(run.seed(), "subsample").draw_permutation(std::ssize(data.samples));
  if (std::ssize(samples) > max_samples) {
    diagnostics.notes.push_back(
        fmt::format("Used a random subset of {} of the {} samples; `max_samples` sets its size.",
                    max_samples, samples.size()));
    samples.resize(max_samples);
  }
  std::ranges::sort(samples);
  return data.expression.get_block(make_index_range(std::ssize(data.genes)), samples);
}

}  // namespace regwire
