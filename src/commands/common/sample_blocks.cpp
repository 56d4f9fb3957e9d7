#include "commands/common/sample_blocks.hpp"

#include <numeric>

#include "core/indices.hpp"
#include "core/task_batch.hpp"
#include "core/tasks.hpp"
#include "methods/activity/fit_statistics.hpp"
#include "preprocess/cells/cell_matrix.hpp"

namespace regwire {
namespace {

constexpr std::string_view scoring_stage = "Scoring samples";
/// Enough columns for an efficient product with a TFs x TFs matrix.
constexpr Index samples_per_scored_block = 256;

Matrix score_block(const ExpressionMatrix& expression, const BlockScorer& scorer, Index first,
                   Index size) {
  if (!expression.is_streamed())
    return scorer.score_dense(expression.dense().middleCols(first, size));
  const CellMatrix& cells = expression.cells();
  if (!cells.sparse) return scorer.score_dense(cells.dense.middleCols(first, size));
  const CellBlock block = cells.sparse->read_block(first, size);
  const auto entry_count = static_cast<std::size_t>(block.starts[size]);
  return scorer.score_sparse(
      {{block.starts.data(), static_cast<std::size_t>(size + 1)},
       {block.genes.data(), entry_count},
       {block.values.data(), entry_count}},
      {cells.depth_effects, cells.nuisance.depth.middleRows(first, size), cells.batch_effects,
       std::span(cells.nuisance.batches).subspan(first, size)});
}

Matrix score_sample_range(const ExpressionMatrix& expression, const BlockScorer& scorer,
                          Index first_sample, Index sample_count, const RunContext& run) {
  Matrix scores(scorer.row_count, sample_count);
  const auto store_block = [&](Index first, Index size) {
    scores.middleCols(first, size) = score_block(expression, scorer, first_sample + first, size);
  };
  run.parallel_blocks(sample_count, samples_per_scored_block, store_block, scoring_stage);
  return scores;
}

/// A task is a whole number of blocks, so the result equals that of `score_sample_range`.
Matrix score_on_workers(const ExpressionMatrix& expression, const BlockScorer& scorer,
                        const RunContext& run) {
  constexpr Index samples_per_task = 8 * samples_per_scored_block;
  const Index sample_count = expression.sample_count();
  const auto get_task_size = [&](Index task) {
    return std::min(samples_per_task, sample_count - task * samples_per_task);
  };
  const Index task_count = (sample_count + samples_per_task - 1) / samples_per_task;
  const auto results = compute_tasks<float>(run, scoring_stage, task_count, [&](Index task) {
    const Matrix values =
        score_sample_range(expression, scorer, task * samples_per_task, get_task_size(task), run);
    return std::vector<float>(values.data(), values.data() + values.size());
  });
  Matrix scores(scorer.row_count, sample_count);
  for (Index task = 0; task < task_count; ++task) {
    scores.middleCols(task * samples_per_task, get_task_size(task)) =
        Matrix::Map(results[task].data(), scorer.row_count, get_task_size(task));
  }
  return scores;
}

}  // namespace

TrainingSamples::TrainingSamples(const Dataset& data) {
  if (data.expression.is_streamed()) {
    indices_ = make_spaced_indices(std::ssize(data.samples), max_streamed_training_samples);
    expression_ = std::make_shared<const Matrix>(
        data.expression.get_block(make_index_range(std::ssize(data.genes)), indices_));
  } else {
    indices_ = make_index_range(std::ssize(data.samples));
    expression_ = data.expression.shared_dense();
  }
}

void for_each_sample_block(const Dataset& data, const RunContext& run,
                           const std::function<void(Index, ConstMatrixRef)>& task) {
  constexpr Index samples_per_block = 128;
  const std::vector<int> genes = make_index_range(std::ssize(data.genes));
  const auto visit_block = [&](Index first, Index size) {
    if (!data.expression.is_streamed()) {
      return task(first, data.expression.dense().middleCols(first, size));
    }
    std::vector<int> samples(size);
    std::ranges::iota(samples, static_cast<int>(first));
    task(first, data.expression.get_block(genes, samples));
  };
  run.parallel_blocks(std::ssize(data.samples), samples_per_block, visit_block, scoring_stage);
}

Matrix score_sample_blocks(const Dataset& data, const BlockScorer& scorer, const RunContext& run) {
  const CheckpointStore* store = run.checkpoint_store();
  if (data.expression.is_streamed() && store != nullptr && store->has_executor()) {
    return score_on_workers(data.expression, scorer, run);
  }
  return score_sample_range(data.expression, scorer, 0, std::ssize(data.samples), run);
}

Matrix score_sample_sums(const Dataset& data, const ActivityMap& map, Index row_count,
                         const std::function<Matrix(const SampleSums&)>& score_sums,
                         const RunContext& run) {
  const TargetSummation summation(map.weights, map.offset_weights);
  return score_sample_blocks(
      data,
      {row_count, [&](ConstMatrixRef block) { return score_sums(summation.sum_samples(block)); },
       [&](const SparseColumns& block, const SampleCorrections& corrections) {
         return score_sums(summation.sum_samples(block, &corrections));
       }},
      run);
}

Matrix apply_activity_map(const Dataset& data, const ActivityMap& map, Baseline baseline,
                          const RunContext& run) {
  // Single precision halves the time of the product that dominates the pass over many cells.
  const Matrix float_mixing = map.mixing.cast<float>();
  const auto mix_sums = [&](const SampleSums& sums) -> Matrix {
    if (map.mixing.size() == 0) return sums.target_sums.cast<float>();
    if (!data.expression.is_streamed()) return (map.mixing * sums.target_sums).cast<float>();
    return float_mixing * sums.target_sums.cast<float>().eval();
  };
  Matrix activities = score_sample_sums(data, map, map.weights.cols(), mix_sums, run);
  if (baseline == Baseline::mean) centre_activities(activities, run);
  return activities;
}

}  // namespace regwire
