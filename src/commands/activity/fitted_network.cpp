#include "commands/activity/fitted_network.hpp"

#include "methods/activity/fit_statistics.hpp"
#include "methods/activity/regulons.hpp"

namespace regwire {

FittedNetwork make_fitted_network(std::vector<int> genes, const Strengths& strengths,
                                  const MatrixD& expression, const MatrixD& activities) {
  FittedNetwork network;
  network.genes = std::move(genes);
  network.strengths = strengths;
  network.edge_scores = compute_standardised_strengths(strengths, expression, activities);
  // Any nonzero activity explains a single column completely.
  if (expression.cols() > 1) {
    network.variance_explained =
        compute_variance_explained(expression, activities, list_stored_edges(strengths));
  }
  return network;
}

}  // namespace regwire
