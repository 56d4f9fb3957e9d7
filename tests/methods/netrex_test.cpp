#include "regwire/methods/netrex.hpp"

#include <bit>

#include <gtest/gtest.h>

#include "methods/netrex/objective.hpp"
#include "methods/netrex/ranking.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"

namespace regwire::netrex_detail {
namespace {

/// A small random problem with a signed gene graph and a half-true prior.
struct NetrexProblem {
  Matrix expression;
  SparseMatrix prior;
  SparseMatrix graph;
  Vector weights;

  explicit NetrexProblem(int seed, int gene_count = 40, int tf_count = 5, int sample_count = 12) {
    Random random(seed);
    Matrix truth = Matrix::Zero(gene_count, tf_count);
    Matrix prior_matrix = truth;
    for (int gene = 0; gene < gene_count; ++gene) {
      truth(gene, gene % tf_count) = 1;
      prior_matrix(gene, gene % 2 == 0 ? gene % tf_count : random.draw_index(tf_count)) = 1;
    }
    expression = truth * random.draw_normal_matrix(tf_count, sample_count);
    expression += 0.2F * random.draw_normal_matrix(gene_count, sample_count);
    prior = prior_matrix.sparseView();
    Matrix similar = Matrix::Zero(gene_count, gene_count);
    for (int gene = 0; gene + tf_count < gene_count; gene += 3) {
      similar(gene, gene + tf_count) = similar(gene + tf_count, gene) =
          gene % 2 == 0 ? 0.9F : -0.5F;
    }
    graph = similar.sparseView();
    weights = random.draw_bootstrap_counts(sample_count);
  }

  /// The smooth part of the objective, written out as a plain sum over pairs of genes.
  [[nodiscard]] double evaluate_smooth_terms(const MatrixD& s, const MatrixD& a,
                                             const NetrexOptions& model) const {
    const VectorD w = weights.cast<double>();
    const MatrixD residual = expression.cast<double>() - s * a;
    double sum = (residual.cwiseAbs2() * w).sum() / 2 + model.strength_ridge * s.squaredNorm() +
                 model.activity_ridge * (a.cwiseAbs2() * w).sum();
    for (int gene = 0; gene < s.rows(); ++gene) {
      for (SparseMatrix::InnerIterator pair(graph, gene); pair; ++pair) {
        const double sign = pair.value() < 0 ? -1 : 1;
        sum += model.graph_weight / 2 * std::abs(pair.value()) *
               (s.row(gene) - sign * s.row(pair.index())).squaredNorm();
      }
    }
    return sum;
  }

  [[nodiscard]] NetrexFit fit_model(const Sparsity& sparsity, const NetrexOptions& model) const {
    return fit_netrex(expression, prior, sparsity, model, {}, graph, weights);
  }

  [[nodiscard]] Index count_prior_edges(const NetrexFit& fit) const {
    return SparseMatrix(fit.strengths.cwiseProduct(prior)).nonZeros();
  }
};

template <typename Function>
double differentiate(MatrixD point, Index row, Index column, const Function& function) {
  constexpr double step = 1e-4;
  point(row, column) += step;
  const double above = function(point);
  point(row, column) -= 2 * step;
  return (above - function(point)) / (2 * step);
}

TEST(NetrexStep, ATightBoundKeepsAStrongEdge) {
  const EdgeStep step = optimise_strength(2 * 10, 2, 0, 1);
  EXPECT_EQ(step.strength, 1);
  EXPECT_GT(step.gain, 4);
}

TEST(NetrexStep, NoGridPointBeatsTheProximalStep) {
  Random random(1);
  for (int trial = 0; trial < 500; ++trial) {
    const auto draw = [&](double max_value) {
      return static_cast<float>(max_value * random.draw_uniform());
    };
    const float linear_coefficient = draw(20) - 10;
    const float curvature = 0.1F + draw(5);
    const float bound = 0.05F + draw(3);
    const float l1 = trial % 2 == 0 ? draw(5) : 0;
    const float l0 = trial % 2 == 0 ? 0 : draw(5);
    const auto cost = [&](float s) {
      return curvature / 2 * s * s - linear_coefficient * s + l1 * std::abs(s) + (s != 0 ? l0 : 0);
    };
    const EdgeStep step = optimise_strength(linear_coefficient, curvature, l1, bound);
    const float selected = step.gain > l0 ? step.strength : 0;
    ASSERT_LE(std::abs(selected), bound);
    for (int index = -100; index <= 100; ++index) {
      ASSERT_LE(cost(selected), cost(bound * static_cast<float>(index) / 100) + 1e-4);
    }
  }
}

TEST(NetrexStep, BudgetsChooseTheBestOfAllSupports) {
  Random random(2);
  constexpr unsigned prior_bits = 0b00101101;
  for (int trial = 0; trial < 60; ++trial) {
    std::vector<Candidate> pairs;
    for (int index = 0; index < 8; ++index) {
      pairs.push_back({index, 0, 1, static_cast<float>(random.draw_index(5)),
                       ((prior_bits >> index) & 1U) != 0});
    }
    const EdgeBudgets budgets{random.draw_index(5), random.draw_index(5)};
    const auto is_allowed = [&](unsigned support) {
      return std::popcount(support & prior_bits) <= budgets.keep &&
             std::popcount(support & ~prior_bits) <= budgets.add;
    };
    const auto gain = [&](unsigned support) {
      float sum = 0;
      for (const Candidate& pair : pairs) sum += ((support >> pair.gene) & 1U) != 0 ? pair.gain : 0;
      return sum;
    };
    unsigned selected = 0;
    for (const Candidate& edge : select_edges(pairs, budgets)) selected |= 1U << edge.gene;
    ASSERT_TRUE(is_allowed(selected));
    for (unsigned support = 0; support < 256; ++support) {
      ASSERT_TRUE(!is_allowed(support) || gain(support) <= gain(selected));
    }
  }
}

TEST(NetrexStep, BudgetsRoundHalvesToEven) {
  EXPECT_EQ(EdgeBudgets::from_shares(5, 0.5, 1.5).keep, 2);
  EXPECT_EQ(EdgeBudgets::from_shares(5, 0.5, 1.5).add, 6);
}

TEST(NetrexObjective, ValueAndGradientMatchTheDefinition) {
  const NetrexProblem problem(3);
  const NetrexOptions model;
  const Sparsity prices = EdgePrices{3, 1};
  const RunContext run;
  const Objective objective(problem.expression, problem.prior, prices, model, problem.graph,
                            problem.weights, run);
  Random random(4);
  const Matrix s = random.draw_normal_matrix(40, 5);
  const Matrix a = random.draw_normal_matrix(5, 12);
  const ActivityState activities = objective.compute_moments(a);
  const StrengthState strengths = objective.compute_moments(SparseMatrix(s.sparseView()));
  const auto smooth = [&](const MatrixD& point) {
    return problem.evaluate_smooth_terms(point, a.cast<double>(), model);
  };

  const double total_price = 40 * 2 + 160 * 4;
  EXPECT_NEAR(objective.evaluate(strengths, activities), smooth(s.cast<double>()) + total_price,
              0.01);
  const auto gradients = objective.collect_candidates(
      strengths.values, activities, [](const GeneGradient& row, auto& candidates) {
        candidates.push_back({row.gene, row.gene % 5, row.negative_gradient[row.gene % 5]});
      });
  ASSERT_EQ(gradients.size(), 40);
  for (const Candidate& pair : gradients) {
    EXPECT_NEAR(2 * model.strength_ridge * s(pair.gene, pair.tf) - pair.strength,
                differentiate(s.cast<double>(), pair.gene, pair.tf, smooth), 1e-3);
  }
}

TEST(NetrexObjective, EachStartingStepZeroesItsOwnGradient) {
  const NetrexProblem problem(5);
  const NetrexOptions model;
  const Sparsity budgets = EdgeBudgets{};
  const RunContext run;
  const Objective objective(problem.expression, problem.prior, budgets, model, problem.graph,
                            problem.weights, run);
  const Matrix a = objective.solve_unbounded_activities(objective.compute_moments(problem.prior));
  const MatrixD s =
      solve_unbounded_strengths(objective, objective.compute_moments(a)).cast<double>();
  const MatrixD prior = Matrix(problem.prior).cast<double>();
  const auto over_a = [&](const MatrixD& point) {
    return problem.evaluate_smooth_terms(prior, point, model);
  };
  const auto over_s = [&](const MatrixD& point) {
    return problem.evaluate_smooth_terms(point, a.cast<double>(), model);
  };
  for (int index = 0; index < 12; ++index) {
    EXPECT_NEAR(differentiate(a.cast<double>(), index % 5, index, over_a), 0, 1e-3);
    EXPECT_NEAR(differentiate(s, 3 * index, index % 5, over_s), 0, 1e-3);
  }
}

class NetrexSolvers : public ::testing::TestWithParam<NetrexSolver> {
 protected:
  NetrexOptions model{.solver = GetParam(), .max_iterations = 25, .tolerance = 0};
};

TEST_P(NetrexSolvers, ObjectiveIsMonotonicAndBoundsHold) {
  for (int seed = 0; seed < 6; ++seed) {
    model.strength_bound = model.activity_bound = seed % 2 == 0 ? 0.7 : 10;
    const NetrexProblem problem(seed);
    const std::array<Sparsity, 3> forms{EdgeBudgets{25, 30}, EdgePrices{1, 0.5},
                                        EdgePrices{1, 0.5, Penalty::l1}};
    const NetrexFit fit = problem.fit_model(forms[seed % 3], model);
    ASSERT_GT(fit.objective.size(), 2);
    for (std::size_t index = 1; index < fit.objective.size(); ++index) {
      ASSERT_LE(fit.objective[index], fit.objective[index - 1] * (1 + 1e-5)) << seed;
    }
    EXPECT_LE(fit.strengths.coeffs().abs().maxCoeff(), static_cast<float>(*model.strength_bound));
    EXPECT_LE(fit.activities.cwiseAbs().maxCoeff(), static_cast<float>(*model.activity_bound));
  }
}

TEST_P(NetrexSolvers, BudgetsAreFilledAndTheTraceEndsAtTheObjective) {
  const NetrexProblem problem(7);
  for (const EdgeBudgets budgets : {EdgeBudgets{25, 30}, {30, 0}, {0, 10}, {20, 100}}) {
    const NetrexFit fit = problem.fit_model(budgets, model);
    EXPECT_EQ(problem.count_prior_edges(fit), budgets.keep);
    EXPECT_EQ(fit.strengths.nonZeros(), budgets.keep + budgets.add);
    EXPECT_NEAR(fit.objective.back(),
                problem.evaluate_smooth_terms(Matrix(fit.strengths).cast<double>(),
                                              fit.activities.cast<double>(), model),
                1e-2);
  }
}

TEST_P(NetrexSolvers, AHugePriceLeavesNoEdge) {
  const NetrexFit fit = NetrexProblem(8).fit_model(EdgePrices{1e9, 0}, model);
  EXPECT_EQ(fit.strengths.nonZeros(), 0);
  EXPECT_TRUE(fit.activities.allFinite());
}

TEST_P(NetrexSolvers, ZeroChangePriceGivesEveryEdgeTheSamePrice) {
  const NetrexProblem problem(9);
  const NetrexFit fit = problem.fit_model(EdgePrices{0.5, 0}, model);
  const double smooth = problem.evaluate_smooth_terms(Matrix(fit.strengths).cast<double>(),
                                                      fit.activities.cast<double>(), model);
  ASSERT_LT(problem.count_prior_edges(fit), fit.strengths.nonZeros());
  EXPECT_NEAR(fit.objective.back() - smooth, 0.5 * static_cast<double>(fit.strengths.nonZeros()),
              1e-2);
}

INSTANTIATE_TEST_SUITE_P(Both, NetrexSolvers,
                         ::testing::Values(NetrexSolver::block, NetrexSolver::palm));

TEST(Netrex, SampleWeightsEqualRepeatedSamples) {
  const NetrexProblem problem(10);
  Matrix repeated(40, 12);
  for (int sample = 0, filled = 0; sample < 12; ++sample) {
    for (int copy = 0; copy < static_cast<int>(problem.weights[sample]); ++copy) {
      repeated.col(filled++) = problem.expression.col(sample);
    }
  }
  const NetrexOptions model{.strength_bound = 9, .activity_bound = 9};
  const EdgeBudgets budgets{25, 20};
  const Matrix copied(
      fit_netrex(repeated, problem.prior, budgets, model, {}, problem.graph).strengths);
  EXPECT_TRUE(copied.isApprox(Matrix(problem.fit_model(budgets, model).strengths), 1e-3F));
}

TEST(Netrex, RejectsInvalidOptionsAndData) {
  NetrexProblem problem(11);
  EXPECT_THROW(std::ignore = problem.fit_model(EdgePrices{1, 2}, {}), UsageError);
  problem.expression(0, 0) = std::nanf("");
  EXPECT_THROW(std::ignore = problem.fit_model(EdgeBudgets{1, 1}, {}), InputError);
}

TEST(NetrexRanking, ConfidenceIsTheFractionOfResidualRemoved) {
  const Matrix expression{{3, 1}, {0, 0}};
  const NetrexFit fit{Matrix{{2, 1}, {0, 0}}.sparseView(), Matrix{{1, 0}, {0, -1}}};
  const Matrix confidence = compute_edge_confidences(expression, fit, Matrix::Ones(1, 2), {});
  EXPECT_FLOAT_EQ(confidence(0, 0), 1 - 5.0F / 13);
  EXPECT_FLOAT_EQ(confidence(1, 0), 1 - 5.0F / 2);
}

TEST(NetrexRanking, MergingPenalisesEdgesInFewLists) {
  const auto make_edge = [](int gene) { return ConsensusEdge{gene, 0, 0, 1}; };
  const auto merged = merge_rankings({{make_edge(0), make_edge(1), make_edge(2)},
                                      {make_edge(1), make_edge(0), make_edge(3)},
                                      {make_edge(0), make_edge(2)}});
  ASSERT_EQ(merged.size(), 4);
  const std::array ranks{4.0F / 3, 3.25F, 4.5F, 10.5F};
  const std::array list_counts{3.0F, 2.0F, 2.0F, 1.0F};
  for (int index = 0; index < 4; ++index) {
    EXPECT_EQ(merged[index].gene, index);
    EXPECT_FLOAT_EQ(merged[index].merged_rank, ranks[index]);
    EXPECT_FLOAT_EQ(merged[index].stability, list_counts[index] / 3);
  }
}

TEST(NetrexGraph, FindsExactlyThePairsAboveTheThreshold) {
  Matrix profiles = NetrexProblem(12, 300, 20, 30).expression;
  profiles.row(7).setConstant(3);
  const Matrix actual(build_correlation_graph(profiles, 0.96));
  standardise_rows(profiles);
  Matrix expected = profiles * profiles.transpose() / 30;
  expected.diagonal().setZero();
  expected = (expected.array() > 0.96F).select(expected, 0.0F);
  ASSERT_GT((expected.array() > 0).count(), 100);
  EXPECT_LT((actual - expected).cwiseAbs().maxCoeff(), 1e-5);
}

}  // namespace
}  // namespace regwire::netrex_detail
