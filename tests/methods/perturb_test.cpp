#include "regwire/methods/perturb.hpp"

#include <algorithm>

#include <gtest/gtest.h>

#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Gene i is the mRNA of TF i. Each TF has one further target, and relays to the others.
EffectModel make_relay_model(const std::vector<Triplet>& links) {
  EffectModel model{.effects = Matrix::Zero(3, 6),
                    .cascade = SparseMatrix(3, 3),
                    .confidences = Vector::LinSpaced(3, 0.9F, 0.5F),
                    .net_signs = {1, 1, 1},
                    .tf_rows = {0, 1, 2},
                    .activity_ranges = std::vector<ObservedRange>(3, {-1, 2}),
                    .mrna_ranges = std::vector<ObservedRange>(3, {4, 7})};
  model.effects << Matrix::Identity(3, 3), Matrix::Identity(3, 3);
  model.cascade.setFromTriplets(links.begin(), links.end());
  return model;
}

TEST(Perturb, FeedbackLoopsDoNotAmplify) {
  const EffectModel model = make_relay_model({{0, 1, 2}, {1, 2, 2}, {2, 1, 2}, {2, 0, 2}});
  const Forecast forecast =
      predict_perturbation(model, {Matrix::Zero(3, 1), Vector::Constant(6, 5)}, {{0}});
  EXPECT_EQ(forecast.changes.tail(3), Eigen::Vector3f(-1, -2, -4));
  EXPECT_EQ(forecast.relay_tfs, (std::vector{1, 2}));
}

TEST(Perturb, NonNegativeExpressionStaysNonNegative) {
  const InitialState state{Matrix::Zero(3, 1), Vector::Constant(6, 0.25F), true};
  EXPECT_EQ(predict_perturbation(make_relay_model({}), state, {{0}}).changes[3], -0.25F);
}

TEST(Perturb, ARepressorMovesItsTargetsAgainstItsMrna) {
  const InitialState state{Matrix::Zero(3, 1), Vector::Constant(6, 5), false, {-1, 0, 0}};
  const Vector changes = predict_perturbation(make_relay_model({}), state, {{0}}).changes;
  EXPECT_EQ(changes[0], -1);
  EXPECT_EQ(changes[3], 2);
}

TEST(Perturb, ShufflingIsAPermutation) {
  Random random(1);
  Vector changes = Vector::LinSpaced(130, 0, 129);
  Vector shuffled = shuffle_changes(changes, -changes, random);
  EXPECT_NE(shuffled, changes);
  EXPECT_LT((shuffled - changes).cwiseAbs().maxCoeff(), 50);
  std::ranges::sort(shuffled);
  EXPECT_EQ(shuffled, changes);
}

TEST(Perturb, FitsMoreTfsThanSamplesAndConstantRows) {
  Random random(1);
  Matrix activities = random.draw_normal_matrix(12, 5);
  Matrix expression = random.draw_normal_matrix(30, 5);
  activities.row(0).setConstant(3);
  expression.row(0).setConstant(3);
  const SparseMatrix probabilities = Matrix(Matrix::Identity(30, 12)).sparseView();
  const std::vector<int> tf_rows(12, -1);
  const EffectModel model = fit_effect_model(expression, activities, probabilities, tf_rows);
  EXPECT_TRUE(model.effects.allFinite() && model.confidences.allFinite());
  EXPECT_TRUE(model.effects.row(0).isZero() && model.effects.col(0).isZero());
  EXPECT_FALSE(model.effects.isZero());
  EXPECT_THROW(
      std::ignore = fit_effect_model(expression.leftCols(4), activities, probabilities, tf_rows),
      InputError);
}

}  // namespace
}  // namespace regwire
