#include <algorithm>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "numeric/statistics.hpp"
#include "preprocess/cells/cell_matrix.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Returns the indices of the retained cells.
std::vector<int> drop_empty_cells(Dataset& data, const VectorD& totals, Diagnostics& diagnostics) {
  std::vector<int> retained;
  std::vector<DroppedItem> dropped;
  for (int cell = 0; cell < totals.size(); ++cell) {
    if (totals[cell] > 0) {
      retained.push_back(cell);
    } else {
      dropped.push_back({"sample", data.samples[cell], "", "no gene is detected in it"});
    }
  }
  if (retained.size() < 3) throw InputError("fewer than three cells have any value other than 0");
  if (dropped.empty()) return retained;
  diagnostics.add_dropped(dropped);
  diagnostics.notes.push_back(fmt::format("{} empty cells are left out", dropped.size()));
  data.samples = select_elements(data.samples, retained);
  data.sample_annotations = data.sample_annotations.select_rows(retained);
  if (!data.batches.empty()) data.batches = select_elements(data.batches, retained);
  return retained;
}

void drop_unusable_genes(Dataset& data, const NuisanceFit& fit, const std::vector<int>& retained,
                         Index min_detected_count, Diagnostics& diagnostics) {
  if (retained.empty()) {
    throw InputError(
        fmt::format("no gene varies and is detected in {} cells or more", min_detected_count));
  }
  const std::string rare_reason =
      fmt::format("detected in fewer than {} cells", min_detected_count);
  std::vector<DroppedItem> dropped;
  for (int gene = 0; gene < std::ssize(data.genes); ++gene) {
    if (std::ranges::binary_search(retained, gene)) continue;
    dropped.push_back({"gene", data.genes[gene], "",
                       fit.detected_counts[gene] < static_cast<double>(min_detected_count)
                           ? rare_reason
                           : "is constant"});
  }
  if (dropped.empty()) return;
  diagnostics.add_dropped(dropped);
  diagnostics.notes.push_back(fmt::format("{} genes are left out, as they are {} or constant",
                                          dropped.size(), rare_reason));
  data.genes = select_elements(data.genes, retained);
}

void log_cell_scale(const DataInterpretation& interpretation, const VectorD& totals,
                    double median_total, Diagnostics& diagnostics) {
  std::string steps =
      interpretation.transform == Transform::none ? "no log is taken" : "log2(x + 1) is taken";
  if (interpretation.transform == Transform::counts) {
    steps = fmt::format("each cell is scaled to a total of {:.0f}, {}",
                        median_total * interpretation.unit_factor, steps);
    // Weighting by counts finds the depth of real cells even where droplets outnumber them.
    if (totals.squaredNorm() / totals.sum() > 30 * median_total) {
      diagnostics.warnings.push_back(
          fmt::format("half of the cells have at most {:.0f} counts, far fewer than the rest; if "
                      "they are empty "
                      "droplets, use the filtered matrix",
                      median_total));
    }
  }
  diagnostics.notes.push_back(
      fmt::format("single cells with {}: {}, and the trend with depth is removed",
                  interpretation.description, steps));
}

/// Sets the batch and depth effects of `cells`, and drops the genes that are unusable.
void remove_nuisance_effects(CellMatrix& cells, Dataset& data, Diagnostics& diagnostics,
                             const RunContext& run) {
  const NuisanceFit fit = fit_nuisance(cells, cells.nuisance.depth, run);
  const Index min_detected_count = cells.get_min_detected_count();
  const std::vector<int> retained = fit.find_usable_genes(min_detected_count);
  drop_unusable_genes(data, fit, retained, min_detected_count, diagnostics);
  cells.sparse = cells.sparse->select_genes(retained);
  cells.batch_effects =
      select_matrix_rows((fit.batch_means.colwise() - fit.means).cast<float>(), retained);
  cells.depth_effects =
      fit_shared_trend(select_matrix_rows(fit.depth_slopes, retained), fit.magnitude_sums(retained),
                       fit.standard_deviation(retained));
}

}  // namespace

void normalise_cells(Dataset& data, std::shared_ptr<const CellSource> values,
                     const std::vector<ValueSummary>& summaries,
                     const std::vector<int>& gene_of_row, const DataInterpretation& interpretation,
                     const InputOptions& input, Diagnostics& diagnostics, const RunContext& run) {
  // Depth is measured over all rows of the input, so that dropping a gene does not change the
  // others.
  VectorD totals(std::ssize(summaries));
  VectorD detected_counts(totals.size());
  for (Index cell = 0; cell < totals.size(); ++cell) {
    totals[cell] = summaries[cell].magnitude_sum;
    detected_counts[cell] = static_cast<double>(summaries[cell].nonzero_count());
  }
  const std::vector<int> retained = drop_empty_cells(data, totals, diagnostics);
  const VectorD retained_totals = totals(retained);
  const double median_total = compute_median({retained_totals.begin(), retained_totals.end()});
  log_cell_scale(interpretation, retained_totals, median_total, diagnostics);

  Vector factors;
  if (interpretation.transform == Transform::counts) {
    factors = (interpretation.unit_factor * median_total * totals.cwiseInverse()).cast<float>();
  } else if (interpretation.transform == Transform::log) {
    factors.setConstant(totals.size(), static_cast<float>(interpretation.unit_factor));
  }
  const Index gene_count = std::ssize(data.genes);
  CellMatrix cells{
      .sparse = SparseCells(std::move(values), gene_of_row, gene_count, std::move(factors))
                    .select_cells(retained),
      .nuisance = {std::vector<int>(retained.size()), 1, Matrix(std::ssize(retained), 0)},
      .batch_effects = Matrix::Zero(gene_count, 1),
      .depth_effects = Matrix(gene_count, 0),
      .components = input.cells.components,
      .min_detected = input.min_detected};
  if (!input.keep_all_genes) {
    Nuisance& nuisance = cells.nuisance;
    if (!data.batches.empty()) nuisance.batches = data.batches;
    nuisance.batch_count = std::ranges::max(nuisance.batches) + 1;
    nuisance.depth = make_depth_polynomials(retained_totals, detected_counts(retained));
    nuisance.depth = nuisance.compute_depth_basis();
    remove_nuisance_effects(cells, data, diagnostics, run);
  }
  data.expression = ExpressionMatrix(std::make_shared<const CellMatrix>(std::move(cells)));
}

}  // namespace regwire
