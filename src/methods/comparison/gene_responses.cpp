#include "methods/comparison/gene_responses.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "numeric/statistics.hpp"

namespace regwire {
namespace {

/// Thousands of genes estimate their prior well, so this bound only keeps it finite.
constexpr double max_gene_prior_degrees_of_freedom = 50;

double compute_column_variance(const MatrixD& values) {
  return (values.rowwise() - values.colwise().mean()).cwiseAbs2().mean();
}

}  // namespace

GeneResponses fit_gene_responses(const ComparisonData& data, const ReplicateModel& model,
                                 const RunContext& run) {
  const Index tf_count = data.activities.rows();
  if (data.regulons.cols() != tf_count || std::ssize(data.tf_genes) != tf_count ||
      data.activities.cols() != model.leverages().size()) {
    throw InputError(fmt::format(
        "shape mismatch: activities is {} x {}, but there are {} regulons, {} TF genes and {} "
        "replicates",
        tf_count, data.activities.cols(), data.regulons.cols(), data.tf_genes.size(),
        model.leverages().size()));
  }
  const RowFits fits = model.fit_rows(data.regulons.rows(), data.read_expression, run);
  std::vector<int> genes;
  std::vector<int> row_of_gene(data.regulons.rows(), -1);
  for (int gene = 0; gene < fits.variances.size(); ++gene) {
    if (std::isnan(fits.variances[gene])) continue;
    row_of_gene[gene] = static_cast<int>(genes.size());
    genes.push_back(gene);
  }
  if (genes.empty()) throw InputError("every gene is constant in the compared samples");

  GeneResponses responses;
  responses.components = fits.components(genes, Eigen::indexing::all);
  responses.levels = fits.means(genes);
  const auto degrees_of_freedom = static_cast<double>(model.degrees_of_freedom());
  const VectorD variances = fits.variances(genes);
  const VariancePrior prior = fit_variance_prior(
      {variances.data(), genes.size()}, degrees_of_freedom, max_gene_prior_degrees_of_freedom);
  responses.degrees_of_freedom = degrees_of_freedom + prior.degrees_of_freedom;
  responses.deviations = variances.unaryExpr([&](double variance) {
    return std::sqrt(prior.moderate_variance(variance, degrees_of_freedom));
  });

  for (const int gene : data.tf_genes)
    responses.tf_genes.push_back(gene < 0 ? -1 : row_of_gene[gene]);
  responses.target_counts.resize(tf_count);
  std::vector<Triplet> edges;
  for (const int gene : genes) {
    for (SparseMatrix::InnerIterator edge(data.regulons, gene); edge; ++edge) {
      if (edge.value() == 0 || data.tf_genes[edge.index()] == gene) continue;
      edges.emplace_back(row_of_gene[gene], edge.index(), edge.value());
      ++responses.target_counts[edge.index()];
    }
  }
  responses.regulons.resize(std::ssize(genes), tf_count);
  responses.regulons.setFromTriplets(edges.begin(), edges.end());
  return responses;
}

Matrix standardise_effects(const GeneResponses& genes, const MatrixD& effects) {
  constexpr double min_deviation = 1e-12;
  return (genes.deviations.cwiseMax(min_deviation).cwiseInverse().asDiagonal() * effects)
      .cast<float>();
}

CompetitiveTest make_competitive_test(const GeneResponses& genes, const MatrixD& effects) {
  // In fold changes or centred data a gene's mean is a fraction of its effect, and matching on it
  // would remove the signal. Expression levels vary more between genes than effects do.
  const bool has_levels = compute_column_variance(genes.levels) > compute_column_variance(effects);
  return CompetitiveTest(genes.regulons, has_levels ? genes.levels : VectorD());
}

double combine_p_values(double first, double second) {
  return std::isnan(first) || std::isnan(second) ? undetermined : std::max(first, second);
}

}  // namespace regwire
