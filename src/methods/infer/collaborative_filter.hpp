#pragma once

#include "methods/infer/labels.hpp"

namespace regwire::inference {

/// Item-based collaborative filtering: a gene is a likely target of the TFs whose regulons overlap
/// those of its other TFs. It reads only the prior. A gene has the weight 1 / sqrt(degree + 1).
struct CollaborativeFilter {
  const Labels* labels = nullptr;
  /// TFs x TFs: the fourth power of the cosine of two regulons, which selects the few most similar
  /// TFs. Each column is scaled to a mean score of 1.
  Matrix similarities{};
  /// TFs x TFs: the ridge regression of each regulon on the others (EASE; Steck 2019). Each column
  /// is scaled to scores of variance 1.
  Matrix coefficients{};
  /// The mean leave-one-out similarity score of the prior's edges, minus the mean score of all
  /// labelled pairs: about 0 for a prior with independent entries.
  double predictive_gain = 0;

  /// Per TF: log(1 + the similarity score) plus a multiple of the regression score.
  [[nodiscard]] Eigen::RowVectorXf score_row(Index row) const;
};

/// @param labels must outlive the result
[[nodiscard]] CollaborativeFilter fit_collaborative_filter(const Labels& labels,
                                                           const RunContext& run);

}  // namespace regwire::inference
