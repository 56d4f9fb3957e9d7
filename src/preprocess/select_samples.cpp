#include "core/indices.hpp"
#include "preprocess/cells/cell_matrix.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Sets the expression of `subset`, and returns the indices of the genes that vary in `samples`.
std::vector<int> select_columns(const ExpressionMatrix& expression, const std::vector<int>& samples,
                                Dataset& subset, const RunContext& run) {
  if (expression.is_streamed() && expression.cells().sparse) {
    CellMatrix cells = expression.cells();
    cells.retain_samples(samples);
    std::vector<int> retained = fit_nuisance(cells, cells.nuisance.compute_depth_basis(), run)
                                    .find_usable_genes(cells.get_min_detected_count());
    cells.retain_genes(retained);
    subset.expression = ExpressionMatrix(std::make_shared<const CellMatrix>(std::move(cells)));
    return retained;
  }
  const Matrix& values = expression.is_streamed() ? expression.cells().dense : expression.dense();
  std::vector<int> retained;
  for (int gene = 0; gene < values.rows(); ++gene) {
    if (is_variable(values(gene, samples))) retained.push_back(gene);
  }
  subset.expression = ExpressionMatrix(
      values(retained, samples), expression.is_streamed() ? expression.cells().components
                                                          : std::optional<int>(samples.size()));
  return retained;
}

/// The TFs that `data` has only because `InputOptions::tfs` lists them.
Names find_tfs_without_regulon(const Dataset& data) {
  const Eigen::RowVectorXf target_counts =
      Eigen::RowVectorXf::Ones(data.pattern.rows()) * data.pattern;
  Names tfs;
  for (Index tf = 0; tf < target_counts.size(); ++tf) {
    if (target_counts[tf] < static_cast<float>(data.min_targets)) tfs.push_back(data.tfs[tf]);
  }
  return tfs;
}

void select_priors(const Dataset& data, const std::vector<int>& new_indices, Dataset& subset,
                   std::vector<DroppedItem>& dropped) {
  std::vector<std::vector<IndexedEdge>> edges;
  for (const Prior& prior : data.priors) {
    subset.priors.push_back({.name = prior.name,
                             .has_signs = prior.has_signs,
                             .has_confidences = prior.has_confidences});
    std::vector<IndexedEdge>& indexed = edges.emplace_back();
    for (int gene = 0; gene < std::ssize(data.genes); ++gene) {
      SparseMatrix::InnerIterator sign(prior.signs, gene);
      for (SparseMatrix::InnerIterator edge(prior.confidences, gene); edge; ++edge, ++sign) {
        if (new_indices[gene] >= 0) {
          indexed.push_back(
              {new_indices[gene], edge.index(), static_cast<int>(sign.value()), edge.value()});
        } else {
          dropped.push_back(
              {"edge", data.tfs[edge.index()], data.genes[gene], "its target is left out"});
        }
      }
    }
  }
  set_regulons(subset, std::move(edges), find_tfs_without_regulon(data), dropped);
}

}  // namespace

Dataset select_samples(const Dataset& data, const std::vector<int>& samples,
                       Diagnostics& diagnostics, const RunContext& run) {
  run.throw_if_cancelled();
  if (samples.empty()) throw InputError("no sample is selected");
  Dataset subset;
  subset.min_targets = data.min_targets;
  subset.data_type = data.data_type;
  if (!data.batches.empty()) subset.batches = select_elements(data.batches, samples);
  subset.samples = select_elements(data.samples, samples);
  subset.sample_annotations = data.sample_annotations.select_rows(samples);
  const std::vector<int> retained = select_columns(data.expression, samples, subset, run);
  if (retained.empty()) throw InputError("every gene is constant in these samples");
  subset.genes = select_elements(data.genes, retained);

  std::vector<int> new_indices(data.genes.size(), -1);
  for (int index = 0; index < std::ssize(retained); ++index) new_indices[retained[index]] = index;
  std::vector<DroppedItem> dropped;
  const char* const reason = "is constant in these samples";
  for (std::size_t gene = 0; gene < data.genes.size(); ++gene) {
    if (new_indices[gene] < 0) dropped.push_back({"gene", data.genes[gene], "", reason});
  }
  for (std::size_t tf = 0; tf < data.tfs.size(); ++tf) {
    const int row = data.tf_rows[tf] < 0 ? -1 : new_indices[data.tf_rows[tf]];
    // Without a prior, a TF is nothing but its own expression.
    if (row < 0 && data.priors.empty()) {
      dropped.push_back({"tf", data.tfs[tf], "", reason});
      continue;
    }
    subset.tfs.push_back(data.tfs[tf]);
    subset.tf_rows.push_back(row);
  }
  if (subset.tfs.empty()) throw InputError("every TF is constant in these samples");
  subset.pattern = subset.signs = SparseMatrix(std::ssize(subset.genes), std::ssize(subset.tfs));
  if (!data.priors.empty()) select_priors(data, new_indices, subset, dropped);
  if (!data.tf_roles.empty()) {
    const NameIndex tf_index(data.tfs);
    for (const std::string& tf : subset.tfs)
      subset.tf_roles.push_back(data.tf_roles[tf_index.find(tf)]);
  }
  subset.input_gene_order =
      find_input_order(subset.genes, select_elements(data.genes, data.input_gene_order));
  subset.input_tf_order =
      find_input_order(subset.tfs, select_elements(data.tfs, data.input_tf_order));
  add_dropped_sorted(std::move(dropped), diagnostics);
  return subset;
}

}  // namespace regwire
