#include "commands/simulate/parameters.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr double max_value_count = 1e9;
constexpr double max_edge_count = 5e7;

SimulationParameters apply_design_defaults(const SimulateRequest& request) {
  SimulationParameters parameters;
  if (request.design == SimulationDesign::realistic) {
    const Index gene_count = request.genes.value_or(1000);
    const Index tf_count = request.tfs.value_or(std::clamp<Index>(gene_count / 25, 2, 1500));
    parameters = {.gene_count = gene_count,
                  .sample_count = 80,
                  .tf_count = tf_count,
                  .density = std::min(0.2, 2 / static_cast<double>(tf_count)),
                  .noise = 0.8};
  } else {  // The sizes of Wang et al. 2018.
    parameters = {.gene_count = request.genes.value_or(500),
                  .sample_count = 60,
                  .tf_count = request.tfs.value_or(100),
                  .density = 0.1,
                  .noise = 0.2};
  }
  parameters.sample_count =
      request.samples.value_or(request.counts ? 2000 : parameters.sample_count);
  parameters.noise = request.noise.value_or(request.counts ? 0 : parameters.noise);
  parameters.density = request.density.value_or(parameters.density);
  parameters.depth = request.depth.value_or(std::min<Index>(2000, parameters.gene_count));
  return parameters;
}

void validate_output_size(double count, double limit, std::string_view unit,
                          std::string_view remedy) {
  if (count <= limit) return;
  throw UsageError(fmt::format("the simulation would have {:.3g} {}, and the limit is {:.0e}; {}",
                               count, unit, limit, remedy));
}

void validate_upper_bound(std::string_view option, Index value, std::string_view bound_option,
                          Index bound) {
  if (value <= bound) return;
  throw UsageError(
      fmt::format("`{}` ({}) must be at most `{}` ({})", option, value, bound_option, bound));
}

void validate_design(const SimulateRequest& request, const SimulationParameters& parameters) {
  if (request.design == SimulationDesign::realistic) {
    validate_upper_bound("tfs", parameters.tf_count, "genes", parameters.gene_count);
    validate_upper_bound("groups", request.groups, "samples", parameters.sample_count);
  }
  if (request.design == SimulationDesign::module) {
    validate_upper_bound("module_tfs", request.module_tfs, "tfs", parameters.tf_count);
    if (!request.ratio.empty() || request.errors) {
      throw UsageError("`ratio` and `errors` do not apply to the module design; use `moved`");
    }
    validate_output_size(1.0 * request.module_genes * request.module_tfs, max_edge_count, "edges",
                         "lower `module_genes` or `module_tfs`");
  }
  if (request.depth && !request.counts) throw UsageError("`depth` requires `counts`");
}

}  // namespace

SimulationParameters resolve_simulation_parameters(const SimulateRequest& request) {
  SimulationParameters parameters = apply_design_defaults(request);
  const auto gene_count = static_cast<double>(parameters.gene_count);
  const auto sample_count = static_cast<double>(parameters.sample_count);
  const auto tf_count = static_cast<double>(parameters.tf_count);
  const double edge_count = parameters.density * gene_count * tf_count;
  validate_output_size(edge_count, max_edge_count, "edges", "lower `density`");
  validate_output_size(tf_count * sample_count, max_value_count, "activities",
                       "lower `tfs` or `samples`");
  if (request.counts) {
    validate_output_size(std::min(gene_count, parameters.depth) * sample_count, max_value_count,
                         "counts", "lower `depth` or `samples`");
  } else {
    validate_output_size((gene_count + request.module_genes) * sample_count, max_value_count,
                         "expression values", "set `counts` for sparse data");
  }
  validate_design(request, parameters);
  parameters.edge_count = std::max<Index>(1, std::lround(edge_count));
  return parameters;
}

}  // namespace regwire
