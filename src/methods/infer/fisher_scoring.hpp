#pragma once

#include <functional>

#include "regwire/core/matrix.hpp"

namespace regwire::inference {

/// A negative log-likelihood with its gradient and Fisher information.
struct LikelihoodTerms {
  double loss = 0;
  VectorD gradient;
  MatrixD information;

  explicit LikelihoodTerms(Index parameter_count = 0)
      : gradient(VectorD::Zero(parameter_count)),
        information(MatrixD::Zero(parameter_count, parameter_count)) {}

  LikelihoodTerms& operator+=(const LikelihoodTerms& other);
};

/// Independent Gaussian priors on the parameters.
struct GaussianPrior {
  VectorD mean;
  VectorD precision;
};

struct Optimum {
  VectorD parameters;
  bool converged = false;
};

/// Minimises the penalised loss by Fisher scoring with step halving.
/// @param tolerance iteration stops when the predicted decrease of the loss is smaller
[[nodiscard]] Optimum run_fisher_scoring(
    const std::function<LikelihoodTerms(const VectorD&)>& compute_terms, VectorD initial,
    const GaussianPrior& prior, double tolerance);

}  // namespace regwire::inference
