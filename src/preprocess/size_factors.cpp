#include <algorithm>
#include <cmath>
#include <span>

#include "preprocess/steps.hpp"

namespace regwire {
namespace {

/// The mean of each sample's finite values.
Eigen::RowVectorXd compute_sample_means(const Matrix& values) {
  Eigen::RowVectorXd sums = Eigen::RowVectorXd::Zero(values.cols());
  Eigen::RowVectorXd counts = sums;
  for (Index gene = 0; gene < values.rows(); ++gene) {
    for (Index sample = 0; sample < values.cols(); ++sample) {
      if (!std::isfinite(values(gene, sample))) continue;
      sums[sample] += values(gene, sample);
      counts[sample] += 1;
    }
  }
  return sums.cwiseQuotient(counts.cwiseMax(1));
}

}  // namespace

Vector compute_size_factors(const Matrix& counts, const RunContext& run) {
  // The median of ratios (Anders and Huber 2010), which is robust to a few abundant genes.
  constexpr float min_reference_count = 5;
  constexpr Index min_gene_count = 50;
  std::vector<int> genes;
  for (int gene = 0; gene < counts.rows(); ++gene) {
    if ((counts.row(gene).array() >= min_reference_count).all()) genes.push_back(gene);
  }
  Vector logs(counts.cols());
  if (std::ssize(genes) < min_gene_count) {
    logs = compute_sample_means(counts).array().log().cast<float>().transpose();
  } else {
    std::vector<float> geometric_means(genes.size());
    for (std::size_t index = 0; index < genes.size(); ++index) {
      geometric_means[index] = std::exp(counts.row(genes[index]).array().log().mean());
    }
    constexpr Index samples_per_cache_line = 16;
    run.parallel_blocks(counts.cols(), samples_per_cache_line, [&](Index first, Index size) {
      Matrix ratios(size, std::ssize(genes));
      for (Index index = 0; index < ratios.cols(); ++index) {
        ratios.col(index) =
            counts.row(genes[index]).segment(first, size).transpose() / geometric_means[index];
      }
      for (Index sample = 0; sample < size; ++sample) {
        const std::span<float> row(ratios.row(sample).data(), genes.size());
        std::ranges::nth_element(row, row.begin() + std::ssize(row) / 2);
        logs[first + sample] = std::log(row[row.size() / 2]);
      }
    });
  }
  return (logs.array() - logs.mean()).exp();
}

}  // namespace regwire
