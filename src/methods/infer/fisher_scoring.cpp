#include "methods/infer/fisher_scoring.hpp"

#include <algorithm>

#include "numeric/linear_algebra.hpp"

namespace regwire::inference {

LikelihoodTerms& LikelihoodTerms::operator+=(const LikelihoodTerms& other) {
  loss += other.loss;
  gradient += other.gradient;
  information += other.information;
  return *this;
}

Optimum run_fisher_scoring(const std::function<LikelihoodTerms(const VectorD&)>& compute_terms,
                           VectorD initial, const GaussianPrior& prior, double tolerance) {
  constexpr int max_evaluation_count = 100;
  constexpr double max_step = 1.5;
  const auto compute_penalised_terms = [&](const VectorD& parameters) {
    LikelihoodTerms terms = compute_terms(parameters);
    const VectorD penalty_gradient = prior.precision.cwiseProduct(parameters - prior.mean);
    terms.loss += penalty_gradient.dot(parameters - prior.mean) / 2;
    terms.gradient += penalty_gradient;
    terms.information.diagonal() += prior.precision;
    return terms;
  };

  Optimum optimum{std::move(initial)};
  LikelihoodTerms current = compute_penalised_terms(optimum.parameters);
  double damping = 1;
  for (int evaluation = 0; evaluation < max_evaluation_count && !optimum.converged; ++evaluation) {
    VectorD step = solve_gram(current.information, current.gradient);
    step *= damping / std::max(1.0, step.cwiseAbs().maxCoeff() / max_step);
    optimum.converged = step.dot(current.gradient) / 2 < tolerance;
    LikelihoodTerms candidate = compute_penalised_terms(optimum.parameters - step);
    if (candidate.loss < current.loss) {
      optimum.parameters -= step;
      current = std::move(candidate);
      damping = std::min(1.0, 2 * damping);
    } else {
      damping /= 2;
    }
  }
  return optimum;
}

}  // namespace regwire::inference
