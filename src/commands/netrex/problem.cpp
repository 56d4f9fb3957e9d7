#include "commands/netrex/problem.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr Index min_sample_count = 3;
/// The prior densities at which the original program changes its default budgets.
constexpr double high_density = 0.05;
constexpr double very_high_density = 0.5;
/// The default ridges on standardised genes, chosen on B. subtilis and the DREAM5 E. coli set. The
/// residual term grows with the sample count, and so must the strength ridge: otherwise a TF with
/// one or two targets reproduces them exactly, and its edges rank first.
constexpr double samples_per_strength_ridge = 50;
constexpr double standardised_activity_ridge = 5;

struct PresetDefaults {
  NetrexSolver solver;
  Scaling scaling;
  int bootstrap_count;
  int ranking_resample_count;
  std::optional<double> bound;
};

PresetDefaults get_preset_defaults(NetrexPreset preset) {
  if (preset == NetrexPreset::original) {
    return {.solver = NetrexSolver::palm,
            .scaling = Scaling::samples,
            .bootstrap_count = 2,
            .ranking_resample_count = 20,
            .bound = 1};
  }
  return {.solver = NetrexSolver::block,
          .scaling = Scaling::genes,
          .bootstrap_count = 3,
          .ranking_resample_count = 0,
          .bound = std::nullopt};
}

SparseMatrix read_gene_graph(const Dataset& data, const TableInput& input, Diagnostics& diagnostics,
                             const RunContext& run) {
  ReadLog log;
  const Network similarities = read_network(input, {}, data.genes, log, run);
  const NameIndex genes(data.genes);
  std::vector<Triplet> pairs;
  Index unmeasured_count = 0;
  for (const Edge& edge : similarities.edges) {
    const int first = genes.find(similarities.sources[edge.source]);
    const int second = genes.find(similarities.targets[edge.target]);
    if (first < 0 || second < 0) {
      ++unmeasured_count;
    } else if (first != second) {
      const float similarity = edge.sign < 0 ? -std::abs(edge.confidence) : edge.confidence;
      pairs.emplace_back(first, second, similarity);
      pairs.emplace_back(second, first, similarity);
    }
  }
  if (pairs.empty()) {
    throw InputError(fmt::format(
        "{}: no pair of `gene_graph` joins two measured genes; use the gene names of the "
        "expression, such as {}",
        input.path, data.genes.front()));
  }
  if (unmeasured_count > 0) {
    log.notes.push_back(
        fmt::format("{} pairs with a gene that is not fitted were dropped", unmeasured_count));
  }
  diagnostics.log_input("gene_graph", input.path, log);
  SparseMatrix graph(std::ssize(data.genes), std::ssize(data.genes));
  // Of a pair that occurs in both directions, the similarity of larger magnitude is used.
  graph.setFromTriplets(pairs.begin(), pairs.end(), [](float first, float second) {
    return std::pair(std::abs(first), first) > std::pair(std::abs(second), second) ? first : second;
  });
  return graph;
}

/// A small total ranks the prior's true edges first, and a large one finds new edges. The original
/// program has one total, whose sparsest case is extended here to every sparser prior.
std::vector<double> get_default_totals(NetrexPreset preset, double density) {
  if (density > very_high_density) return {1};
  if (preset == NetrexPreset::original) return {density > high_density ? 1.2 : 1.8};
  return {1, density > high_density ? 1.5 : 2.5};
}

void resolve_sparsity(const NetrexRequest& request, const SparseMatrix& prior,
                      NetrexSettings& settings) {
  if (request.edge_price) {
    settings.prices = {.edge = *request.edge_price,
                       .change = request.change_price.value_or(*request.edge_price / 2),
                       .penalty = request.penalty};
    return;
  }
  const double density = static_cast<double>(prior.nonZeros()) / static_cast<double>(prior.size());
  settings.total =
      request.total.empty() ? get_default_totals(request.preset, density) : request.total;
  settings.keep = request.keep;
  if (!settings.keep.empty()) return;
  settings.keep = {0.6, 0.7, 0.8};
  if (density <= very_high_density) settings.keep.push_back(0.9);
  for (double& fraction : settings.keep)
    fraction *= std::min(std::ranges::min(settings.total), 1.0);
}

NetrexOptions resolve_model(const NetrexRequest& request, const PresetDefaults& preset,
                            const NetrexProblem& problem) {
  NetrexOptions model = request.model;
  model.solver = request.solver.value_or(preset.solver);
  model.ranking_resamples = request.ranking_resamples.value_or(preset.ranking_resample_count);
  if (problem.settings.scaling == Scaling::genes) {
    model.strength_ridge =
        static_cast<double>(problem.expression.cols()) / samples_per_strength_ridge;
    model.activity_ridge = standardised_activity_ridge;
  }
  model.strength_ridge = request.strength_ridge.value_or(model.strength_ridge);
  model.activity_ridge = request.activity_ridge.value_or(model.activity_ridge);
  const double bound = preset.bound.value_or(problem.expression.cwiseAbs().maxCoeff());
  model.strength_bound = model.strength_bound.value_or(bound);
  model.activity_bound = model.activity_bound.value_or(bound);
  return model;
}

}  // namespace

void validate_sparsity_options(const NetrexRequest& request) {
  if (request.edge_price && !(request.total.empty() && request.keep.empty())) {
    throw UsageError(
        "`edge_price` cannot be combined with `keep` or `total`; set prices or budgets");
  }
  if (!request.edge_price && (request.change_price || request.penalty == Penalty::l1)) {
    throw UsageError("`change_price` and `penalty` l1 require `edge_price`");
  }
  if (request.change_price > request.edge_price) {
    throw UsageError(fmt::format("`change_price` ({}) must not exceed `edge_price` ({})",
                                 *request.change_price, *request.edge_price));
  }
  if (request.keep.empty() || request.total.empty()) return;
  const double max_keep = std::ranges::max(request.keep);
  const double min_total = std::ranges::min(request.total);
  if (max_keep > min_total) {
    throw UsageError(fmt::format("`keep` ({}) must not exceed `total` ({})", max_keep, min_total));
  }
}

NetrexProblem prepare_netrex_problem(const Dataset& data, const NetrexRequest& request,
                                     Diagnostics& diagnostics, const RunContext& run) {
  if (std::ssize(data.samples) < min_sample_count) {
    throw InputError(
        fmt::format("NetREX requires at least {} samples to rank edges, but there are {}; "
                    "regwire activity works on fewer",
                    min_sample_count, data.samples.size()));
  }
  const PresetDefaults preset = get_preset_defaults(request.preset);
  NetrexProblem problem;
  NetrexSettings& settings = problem.settings;
  settings.scaling = request.scaling.value_or(preset.scaling);
  if (data.expression.is_streamed() && settings.scaling != Scaling::genes) {
    throw UsageError(
        "`scaling` must be 'genes', since single cells are fitted on a reduced matrix");
  }
  problem.unscaled = reduce_expression(data, run);
  problem.expression = scale_expression(*problem.unscaled.values, settings.scaling);
  settings.bootstrap_count = request.bootstraps.value_or(preset.bootstrap_count);
  settings.model = resolve_model(request, preset, problem);
  resolve_sparsity(request, data.pattern, settings);

  if (request.gene_graph.is_set()) {
    problem.gene_graph = read_gene_graph(data, request.gene_graph, diagnostics, run);
  } else if (settings.model.graph_weight > 0) {
    problem.gene_graph = build_correlation_graph(problem.expression, request.graph_threshold, run);
  }
  return problem;
}

}  // namespace regwire
