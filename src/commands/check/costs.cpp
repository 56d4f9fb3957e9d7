#include "commands/check/costs.hpp"

#include <algorithm>
#include <cmath>

#include "commands/common/activity_inputs.hpp"
#include "commands/common/pruning.hpp"
#include "commands/common/sample_blocks.hpp"
#include "regwire/methods/infer.hpp"
#include "regwire/workflow/commands/genie3.hpp"

// The coefficients are CPU seconds and bytes on one core of an AMD EPYC, fitted to runs of 1,000 to
// 20,000 genes, 50 to 1,100 TFs and 20 to 20,000 samples. bench/activity_speed.py checks them.
namespace regwire {
namespace {

/// The minimum of NetREX and of GENIE3.
constexpr Index min_regression_samples = 3;

struct ProblemSize {
  double gene_count = 0;
  double tf_count = 0;
  double measured_tf_count = 0;
  double sample_count = 0;
  double edge_count = 0;
  double column_count = 0;  ///< Of the matrix that `infer`, NetREX and NCA fit.
  bool is_streamed = false;

  [[nodiscard]] double pair_count() const { return gene_count * tf_count; }
  [[nodiscard]] double value_count() const { return gene_count * column_count; }
};

struct Work {
  double cpu_seconds = 0;
  double bytes = 0;

  Work operator+(const Work& other) const {
    return {cpu_seconds + other.cpu_seconds, bytes + other.bytes};
  }
};

Work estimate_reduction(const ProblemSize& size) {
  if (size.column_count == size.sample_count) return {};
  return {5e-9 * size.gene_count * size.sample_count, 0};
}

/// Scoring every sample, and writing the activities.
Work estimate_scoring(const ProblemSize& size) {
  const double activity_count = size.tf_count * size.sample_count;
  return {
      activity_count * (6e-8 + 3e-11 * size.tf_count) + 1e-9 * size.gene_count * size.sample_count,
      4 * activity_count};
}

Work estimate_activity(const ProblemSize& size) {
  const double training_count =
      size.is_streamed ? std::min<double>(size.sample_count, max_streamed_training_samples)
                       : size.sample_count;
  const double training_values = size.gene_count * training_count;
  const Work fit{training_values * (2e-8 + 1e-10 * std::min(training_count, size.gene_count)) +
                     1.5e-10 * std::pow(size.tf_count, 3) + 2e-6 * size.edge_count,
                 12 * training_values + 36 * size.tf_count * size.tf_count + 130 * size.edge_count};
  if (size.sample_count > max_automatic_test_samples) return fit;
  return fit + Work{size.sample_count * (4e-8 * size.gene_count + 2e-7 * size.tf_count),
                    8 * size.tf_count * size.sample_count};
}

Work estimate_nca(const ProblemSize& size) {
  const double tf_count = std::min(size.tf_count, size.column_count);
  return {size.column_count * (4e-7 * size.edge_count + 3e-8 * tf_count * tf_count),
          14 * size.value_count()};
}

Work estimate_infer(const ProblemSize& size) {
  return {6e-5 * size.edge_count + size.pair_count() * (3.2e-7 + 7e-10 * size.column_count),
          1e7 + 500 * size.edge_count + 13 * size.pair_count() + 11 * size.value_count()};
}

Work estimate_netrex(const ProblemSize& size) {
  return {3e-4 * size.edge_count + size.pair_count() * (1.1e-6 + 1.5e-9 * size.column_count) +
              2.5e-8 * size.tf_count * size.tf_count * size.column_count,
          2000 * size.edge_count + 18 * size.value_count()};
}

Work estimate_genie3(const ProblemSize& size) {
  const Genie3Request defaults;
  const double row_count = std::min<double>(size.sample_count, defaults.max_samples);
  const double candidate_count =
      std::max(std::sqrt(size.measured_tf_count), size.measured_tf_count / 10);
  const double round_seconds =
      row_count * (5.2e-10 + 2.4e-11 * candidate_count) + 2.4e-9 * candidate_count;
  const double pair_count = size.gene_count * size.measured_tf_count;
  const double edge_count = std::min<double>(pair_count, defaults.max_edges);
  return {defaults.forest.trees * size.gene_count * round_seconds + 2.5e-7 * edge_count,
          4 * pair_count + 32 * edge_count + 6 * size.gene_count * row_count};
}

}  // namespace

std::vector<RunCost> estimate_costs(const Dataset& data, const RunCost& preprocessing,
                                    int thread_count) {
  const ProblemSize size{.gene_count = static_cast<double>(data.genes.size()),
                         .tf_count = static_cast<double>(data.tfs.size()),
                         .measured_tf_count = static_cast<double>(
                             std::ranges::count_if(data.tf_rows, [](int row) { return row >= 0; })),
                         .sample_count = static_cast<double>(data.samples.size()),
                         .edge_count = static_cast<double>(data.pattern.nonZeros()),
                         .column_count = static_cast<double>(
                             choose_component_count(data).value_or(std::ssize(data.samples))),
                         .is_streamed = data.expression.is_streamed()};
  constexpr double serial_fraction = 0.1;
  const double speed_up = 1 / (serial_fraction + (1 - serial_fraction) / thread_count);
  // The readers' buffers are freed before the fit; the program and the matrix stay resident.
  constexpr double program_megabytes = 30;
  const double resident_megabytes = std::min(
      preprocessing.megabytes, program_megabytes + 4e-6 * size.gene_count * size.sample_count);
  const auto make_cost = [&](const char* command, const Work& work, Index min_sample_count) {
    return RunCost{command, preprocessing.seconds + work.cpu_seconds / speed_up,
                   std::max(preprocessing.megabytes, resident_megabytes + work.bytes / 1e6),
                   min_sample_count};
  };
  const Work shared = estimate_reduction(size) + estimate_scoring(size);
  const Index min_nca_samples = min_nca_rank + (choose_baseline(data) == Baseline::mean ? 1 : 0);
  return {make_cost("infer", shared + estimate_infer(size), infer_min_samples),
          make_cost("netrex", shared + estimate_netrex(size), min_regression_samples),
          make_cost("activity", estimate_scoring(size) + estimate_activity(size), 1),
          make_cost("nca", shared + estimate_nca(size), min_nca_samples),
          make_cost("genie3", estimate_genie3(size), min_regression_samples)};
}

}  // namespace regwire
