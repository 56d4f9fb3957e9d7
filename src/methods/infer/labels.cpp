#include "methods/infer/labels.hpp"

#include <algorithm>

#include "methods/infer/hyperparameters.hpp"

namespace regwire::inference {
namespace {

template <typename Visitor>
void for_each_entry(const SparseMatrix& matrix, const Visitor& visitor) {
  for (Index row = 0; row < matrix.rows(); ++row) {
    for (SparseMatrix::InnerIterator entry(matrix, row); entry; ++entry) {
      visitor(row, entry.col(), entry.value());
    }
  }
}

std::vector<float> sort_values(const SparseMatrix& matrix) {
  std::vector<float> values;
  for_each_entry(matrix, [&](Index, Index, float value) { values.push_back(value); });
  std::ranges::sort(values);
  return values;
}

/// The mid-rank of `value` in `sorted`, as a fraction.
float find_quantile(const std::vector<float>& sorted, float value) {
  const auto ties = std::ranges::equal_range(sorted, value);
  const double smaller_count = ties.begin() - sorted.begin();
  return (smaller_count + std::ssize(ties) / 2.0) / std::ssize(sorted);
}

}  // namespace

int Labels::find_edge(Index row, int tf) const {
  const auto tfs = get_tfs(row);
  const auto match = std::ranges::lower_bound(tfs, tf);
  return match != tfs.end() && *match == tf ? get_first_edge(row) + (match - tfs.begin()) : -1;
}

std::vector<int> Labels::count_targets() const {
  std::vector<int> counts(tf_count());
  for (Index edge = 0; edge < edge_count(); ++edge) ++counts[get_tf(edge)];
  return counts;
}

bool Labels::is_every_row_labelled() const {
  return std::ranges::count_if(count_targets(), [](int count) { return count > 0; }) <
         hyperparameters.labels.min_contrast_tf_count;
}

std::vector<int> Labels::find_labelled_rows() const {
  const bool includes_all = is_every_row_labelled();
  std::vector<int> rows;
  for (int row = 0; row < row_count(); ++row) {
    if (includes_all || !get_tfs(row).empty()) rows.push_back(row);
  }
  return rows;
}

void Labels::set_weights(const Vector& values) { weights.coeffs() = values / values.mean(); }

Labels join_priors(const std::vector<const PriorSource*>& priors, const std::vector<int>& gene_rows,
                   const std::vector<int>& tf_columns) {
  std::vector<Triplet> entries;
  for (const PriorSource* prior : priors) {
    for_each_entry(prior->confidences, [&](Index gene, Index tf, float) {
      entries.emplace_back(gene_rows[gene], tf_columns[tf], 1);
    });
  }
  Labels labels;
  labels.weights.resize(std::ssize(gene_rows), std::ssize(tf_columns));
  labels.weights.setFromTriplets(entries.begin(), entries.end());
  labels.signs = Vector::Zero(labels.edge_count());
  labels.ranks = Matrix::Zero(labels.edge_count(), std::ssize(priors));

  Vector weights = Vector::Zero(labels.edge_count());
  for (Index source = 0; source < std::ssize(priors); ++source) {
    const PriorSource& prior = *priors[source];
    const std::vector<float> sorted = sort_values(prior.confidences);
    const float fraction = std::max(hyperparameters.labels.min_prior_fraction,
                                    static_cast<float>(sorted.size()) / labels.edge_count());
    for_each_entry(prior.confidences, [&](Index gene, Index tf, float confidence) {
      const int edge = labels.find_edge(gene_rows[gene], tf_columns[tf]);
      labels.ranks(edge, source) = find_quantile(sorted, confidence);
      labels.signs[edge] += prior.signs.coeff(gene, tf);
      weights[edge] += 1 / fraction;
    });
  }
  labels.signs = labels.signs.cwiseSign();
  labels.set_weights(weights);
  return labels;
}

Labels sparsify_labels(Labels labels) {
  const auto& parameters = hyperparameters.labels;
  const double pair_count =
      static_cast<double>(labels.find_labelled_rows().size()) * labels.tf_count();
  bool has_changed = false;
  for (auto ranks : labels.ranks.colwise()) {
    const double density = (ranks.array() > 0).count() / pair_count;
    if (density <= parameters.max_density) continue;
    const float threshold =
        std::min<float>(1 - parameters.sparsified_density / density, ranks.maxCoeff());
    ranks = (ranks.array() >= threshold).select(ranks, 0);
    has_changed = true;
  }
  if (!has_changed) return labels;

  std::vector<int> retained_edges;
  std::vector<Triplet> entries;
  int edge = 0;
  for_each_entry(labels.weights, [&](Index row, Index tf, float weight) {
    if (labels.ranks.row(edge).maxCoeff() > 0) {
      retained_edges.push_back(edge);
      entries.emplace_back(row, tf, weight);
    }
    ++edge;
  });
  Labels sparse{SparseMatrix(labels.row_count(), labels.tf_count()), labels.signs(retained_edges),
                labels.ranks(retained_edges, Eigen::indexing::all)};
  sparse.weights.setFromTriplets(entries.begin(), entries.end());
  sparse.set_weights(sparse.weights.coeffs());
  return sparse;
}

}  // namespace regwire::inference
