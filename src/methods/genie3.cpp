#include "regwire/methods/genie3.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/tasks.hpp"
#include "numeric/forest/boosting.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// How a kind of ensemble is run: each task computes `block_size` genes x the measured TFs.
struct EnsembleTasks {
  std::string_view stage;
  Index block_size = 0;
  std::function<Matrix(Index first_gene, Index gene_count)> compute_block;
};

EnsembleTasks make_forest_tasks(ConstMatrixRef expression, ConstMatrixRef predictors,
                                std::span<const int> predictor_indices,
                                const ForestOptions& options, const RunContext& run) {
  auto compute_block = [&expression, &run, predictor_indices, tf_count = predictors.rows(),
                        regressor = ForestRegressor(predictors, options)](Index first, Index size) {
    Matrix importances(size, tf_count);
    for (Index gene = first; gene < first + size; ++gene) {
      importances.row(gene - first) = regressor.compute_importances(
          expression.row(gene), predictor_indices[gene], Random(run.seed(), "genie3", gene), run);
    }
    return importances;
  };
  return {.stage = "Growing forests", .block_size = 16, .compute_block = std::move(compute_block)};
}

EnsembleTasks make_boosting_tasks(ConstMatrixRef expression, ConstMatrixRef predictors,
                                  std::span<const int> predictor_indices,
                                  const ForestOptions& options, const RunContext& run) {
  auto compute_block = [&expression, &run, predictor_indices,
                        booster = StumpBooster(predictors, options)](Index first, Index size) {
    return booster.compute_importances(expression.middleRows(first, size),
                                       predictor_indices.subspan(first, size),
                                       Random(run.seed(), "genie3 boosting", first), run);
  };
  // The genes of a block share the cost of drawing the stumps.
  return {.stage = "Boosting", .block_size = 128, .compute_block = std::move(compute_block)};
}

}  // namespace

Matrix genie3_importances(ConstMatrixRef expression, const std::vector<int>& tf_rows,
                          const ForestOptions& options, const RunContext& run) {
  const Index gene_count = expression.rows();
  std::vector<int> measured_tfs;
  std::vector<int> rows;
  std::vector<int> predictor_indices(gene_count, -1);
  for (int tf = 0; tf < std::ssize(tf_rows); ++tf) {
    if (tf_rows[tf] < 0) continue;
    if (tf_rows[tf] >= gene_count || predictor_indices[tf_rows[tf]] >= 0) {
      throw InputError(
          fmt::format("tf_rows[{}] = {} is repeated or out of range; the expression has {} rows",
                      tf, tf_rows[tf], gene_count));
    }
    predictor_indices[tf_rows[tf]] = static_cast<int>(rows.size());
    measured_tfs.push_back(tf);
    rows.push_back(tf_rows[tf]);
  }
  const auto make_tasks =
      options.kind == ForestKind::boosted_stumps ? make_boosting_tasks : make_forest_tasks;
  const EnsembleTasks tasks =
      make_tasks(expression, expression(rows, Eigen::seqN(0, expression.cols())), predictor_indices,
                 options, run);
  const Index block_count = (gene_count + tasks.block_size - 1) / tasks.block_size;
  auto blocks = compute_tasks<float>(run, tasks.stage, block_count, [&](Index block) {
    const Index first = block * tasks.block_size;
    const Index size = std::min(tasks.block_size, gene_count - first);
    Matrix values = Matrix::Zero(size, std::ssize(tf_rows));
    values(Eigen::seqN(0, size), measured_tfs) = tasks.compute_block(first, size);
    return std::vector<float>(values.data(), values.data() + values.size());
  });

  Matrix importances(gene_count, std::ssize(tf_rows));
  float* next = importances.data();
  for (std::vector<float>& block : blocks) {
    next = std::ranges::copy(block, next).out;
    std::vector<float>().swap(block);
  }
  return importances;
}

std::vector<Triplet> select_strongest_edges(ConstMatrixRef scores, Index max_count) {
  const auto is_stronger = [](const Triplet& first, const Triplet& second) {
    if (first.value() != second.value()) return first.value() > second.value();
    return std::pair(first.row(), first.col()) < std::pair(second.row(), second.col());
  };
  std::vector<Triplet> edges;
  float score_threshold = 0;
  const auto truncate_edges = [&] {
    if (std::ssize(edges) <= max_count) return;
    std::nth_element(edges.begin(), edges.begin() + max_count, edges.end(), is_stronger);
    score_threshold = edges[max_count].value();
    edges.resize(max_count);
  };
  for (int gene = 0; gene < scores.rows(); ++gene) {
    for (int tf = 0; tf < scores.cols(); ++tf) {
      if (scores(gene, tf) > score_threshold) edges.emplace_back(gene, tf, scores(gene, tf));
    }
    if (std::ssize(edges) / 2 > max_count) truncate_edges();
  }
  truncate_edges();
  std::ranges::sort(edges, is_stronger);
  return edges;
}

}  // namespace regwire
