#include <algorithm>
#include <cmath>

#include "core/indices.hpp"
#include "methods/motifs/motif_panel.hpp"
#include "methods/motifs/site_scorer.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

/// The regression of log affinities on what predicts them in the absence of binding sites.
class CompositionModel {
 public:
  CompositionModel(const SegmentedSequence& sequence, const SparseMatrix& weights) {
    // Fewer genes cannot estimate the terms beyond the intercept.
    constexpr Index min_regression_gene_count = 50;
    Matrix counts(sequence.segment_count(), 2);
    for (Index index = 0; index < counts.rows(); ++index) {
      counts(index, 0) = static_cast<float>(sequence.get_segment(index).base_count);
      counts(index, 1) = static_cast<float>(sequence.get_segment(index).gc_count);
    }
    const Matrix gene_counts = weights * counts;
    for (int gene = 0; gene < gene_counts.rows(); ++gene) {
      if (gene_counts(gene, 0) > 0) genes_.push_back(gene);
    }
    design_.resize(std::ssize(genes_), 5);
    for (Index index = 0; index < design_.rows(); ++index) {
      const double length = gene_counts(genes_[index], 0);
      const double gc = gene_counts(genes_[index], 1) / length - 0.5;
      design_.row(index) << 1, gc, gc * gc, std::log(length), std::pow(std::log(length), 2);
    }
    if (design_.rows() < min_regression_gene_count) design_ = design_.leftCols(1).eval();
    if (!genes_.empty())
      projection_ = solve_gram(design_.transpose() * design_, design_.transpose());
  }

  /// The genes whose standardised residual is among the `target_count` highest, and positive.
  [[nodiscard]] std::vector<MotifTarget> select_targets(const Vector& affinities,
                                                        Index target_count) const {
    if (genes_.empty()) return {};
    VectorD residuals = affinities(genes_).cast<double>();
    // A gene whose segments are too short for a site has affinity 0.
    const double max_affinity = residuals.maxCoeff();
    if (!(max_affinity > 0)) return {};
    const double min_affinity = (residuals.array() > 0).select(residuals, max_affinity).minCoeff();
    residuals = residuals.cwiseMax(min_affinity).array().log();
    residuals -= design_ * (projection_ * residuals).eval();
    const double deviation =
        std::sqrt(residuals.squaredNorm() / static_cast<double>(residuals.size()));
    std::vector<MotifTarget> targets;
    for (Index index = 0; index < residuals.size(); ++index) {
      if (residuals[index] > 1e-6 && affinities[genes_[index]] > 0) {
        targets.push_back({genes_[index], static_cast<float>(residuals[index] / deviation)});
      }
    }
    const auto last = targets.begin() + std::min(target_count, std::ssize(targets));
    std::ranges::partial_sort(targets, last, {}, [](const MotifTarget& target) {
      return std::pair(-target.score, target.gene);
    });
    return {targets.begin(), last};
  }

 private:
  std::vector<int> genes_;  ///< Those with any sequence.
  MatrixD design_;
  MatrixD projection_;
};

int find_best_segment(const SparseMatrix& weights, int gene, const Matrix& sums, int motif_index) {
  int best_segment = 0;
  float best_sum = -1;
  for (SparseMatrix::InnerIterator entry(weights, gene); entry; ++entry) {
    const float sum = entry.value() * sums(entry.index(), motif_index);
    if (sum > best_sum) best_segment = entry.index();
    best_sum = std::max(best_sum, sum);
  }
  return best_segment;
}

}  // namespace

std::vector<std::vector<MotifTarget>> rank_motif_targets(const std::vector<Motif>& motifs,
                                                         const SegmentedSequence& sequence,
                                                         const SparseMatrix& weights,
                                                         Index target_count,
                                                         const RunContext& run) {
  const double gc_fraction = sequence.compute_gc_fraction();
  const CompositionModel composition(sequence, weights);
  // A panel costs as much as its widest motif.
  std::vector<int> order = make_index_range(std::ssize(motifs));
  std::ranges::stable_sort(order, std::greater(),
                           [&](int motif) { return motifs[motif].frequencies.rows(); });

  std::vector<std::vector<MotifTarget>> targets(motifs.size());
  const auto scan_panel = [&](Index first, Index size) {
    std::vector<MatrixD> ratios;
    for (Index index = first; index < first + size; ++index)
      ratios.push_back(compute_likelihood_ratios(motifs[order[index]], gc_fraction));
    const MotifPanel panel(ratios);
    const Matrix sums = panel.sum_segments(sequence, run);
    const Matrix affinities = weights * sums;
    for (int index = 0; index < size; ++index) {
      const SiteScorer scorer(ratios[index], gc_fraction);
      auto& motif_targets = targets[order[first + index]] =
          composition.select_targets(affinities.col(index), target_count);
      for (MotifTarget& target : motif_targets) {
        target.segment = find_best_segment(weights, target.gene, sums, index);
        target.site = panel.find_best_site(sequence, target.segment, index);
        scorer.score_site(sequence.words() + sequence.get_segment(target.segment).offset,
                          target.site);
      }
    }
  };
  run.parallel_blocks(std::ssize(motifs), MotifPanel::motif_capacity, scan_panel,
                      "Scanning motifs");
  return targets;
}

}  // namespace regwire
