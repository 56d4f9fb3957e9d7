#include "preprocess/steps.hpp"
#include "preprocess/storage.hpp"

#include <cmath>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"

namespace regwire {
namespace {

using ::testing::ElementsAre;
using ::testing::Field;

Names make_numbered_names(std::string_view stem, Index count) {
  Names names;
  for (Index index = 0; index < count; ++index)
    names.push_back(fmt::format("{}{:04}", stem, index));
  return names;
}

SparseSamples to_sparse(const Matrix& dense) { return SparseSamples(dense.sparseView()); }

/// Poisson counts at uneven depth. The first `linked` genes follow one hidden activity.
Matrix simulate_counts(Index genes, Index cells, Index linked = 0) {
  Random random(3);
  Matrix values(genes, cells);
  for (Index cell = 0; cell < cells; ++cell) {
    const double depth = std::exp(0.6 * random.draw_normal());
    const double activity = std::exp(random.draw_normal());
    for (Index gene = 0; gene < genes; ++gene) {
      const double mean = (0.2 + 0.2 * static_cast<double>(gene % 5)) * depth;
      values(gene, cell) =
          static_cast<float>(random.draw_poisson(gene < linked ? mean * activity : mean));
    }
  }
  return values;
}

struct CellDesign {
  std::vector<int> gene_of_row;
  std::vector<int> batches;
  std::optional<int> min_detected;
};

struct NormalisedCells {
  Dataset data;
  Diagnostics diagnostics;
  ReducedExpression reduced;

  explicit NormalisedCells(const Matrix& values, CellDesign design = {},
                           const CellOptions& options = {}, const RunContext& run = {}) {
    if (design.gene_of_row.empty()) design.gene_of_row = make_index_range(values.rows());
    data.genes = make_numbered_names("g", std::ranges::max(design.gene_of_row) + 1);
    data.samples = make_numbered_names("c", values.cols());
    data.batches = design.batches;
    Expression expression{.values = to_sparse(values)};
    wrap_sparse_values(expression);
    const ExpressionSummary summary = summarise_expression(expression, run);
    const InputOptions input{
        .data_type = DataType::single_cell, .min_detected = design.min_detected, .cells = options};
    normalise_cells(data, expression.cell_source, summary.samples, design.gene_of_row,
                    detect_data_type(summary, ContentHint::none, data.samples, input), input,
                    diagnostics, run);
    reduced = reduce_expression(data, run);
  }

  [[nodiscard]] const Matrix& get_reduced() const { return *reduced.values; }

  [[nodiscard]] Matrix get_all_values() const {
    return data.expression.get_block(make_index_range(std::ssize(data.genes)),
                                     make_index_range(std::ssize(data.samples)));
  }
};

Matrix compute_correlations(Matrix rows) {
  standardise_rows(rows);
  return rows * rows.transpose() / static_cast<float>(rows.cols());
}

float compute_max_difference(const Matrix& a, const Matrix& b) {
  return (a - b).cwiseAbs().maxCoeff();
}

TEST(CellMatrix, StorageDependsOnTheValuesAndNotOnTheInputFormat) {
  const Matrix shallow = simulate_counts(20, 120);
  Matrix with_infinity = shallow;
  with_infinity(0, 0) = INFINITY;
  const auto get_data_type = [](decltype(Expression::values) values, Index cell_count) {
    const Expression expression{make_numbered_names("g", 20), make_numbered_names("c", cell_count),
                                std::move(values), true};
    return preprocess({.expression = expression}).dataset.data_type;
  };
  for (const auto& [values, expected] :
       {std::pair(shallow, DataType::single_cell),
        std::pair(Matrix(100 * shallow.array() + 1), DataType::bulk),
        std::pair(with_infinity, DataType::bulk),
        std::pair(Matrix(shallow.leftCols(99)), DataType::bulk)}) {
    EXPECT_EQ(get_data_type(values, values.cols()), expected);
    EXPECT_EQ(get_data_type(to_sparse(values), values.cols()), expected);
  }
}

TEST(CellMatrix, EqualDepthsGiveThePlainLogarithm) {
  // Every cell is a rotation of one profile, so neither its total nor its detection varies.
  Matrix values(12, 120);
  for (Index index = 0; index < values.size(); ++index) {
    const Index offset = (index / 120 + index % 120) % 12;
    values.data()[index] = offset < 5 ? static_cast<float>(1 + 9 * offset) : 0;
  }
  const Matrix logged = values.array().log1p() / std::log(2.0F);
  EXPECT_LT(compute_max_difference(NormalisedCells(values).get_all_values(), logged), 1e-5);
  EXPECT_LT(compute_max_difference(NormalisedCells(logged).get_all_values(), logged), 1e-5)
      << "logged twice";
}

TEST(CellMatrix, RepeatedRowsAreSummedInAnyOrder) {
  const Matrix values = simulate_counts(30, 150);
  Matrix split(31, 150);
  split.topRows(30) = values.colwise().reverse();
  split.row(30) = values.row(29).cwiseMin(1);
  split.row(0) -= split.row(30);
  std::vector<int> gene_of_row = make_index_range(30);
  std::ranges::reverse(gene_of_row);
  gene_of_row.push_back(29);
  // A gene that is split counts twice among those detected, which moves the depth trend a little.
  EXPECT_LT(compute_max_difference(NormalisedCells(split, {gene_of_row}).get_all_values(),
                                   NormalisedCells(values).get_all_values()),
            0.1);
  gene_of_row.pop_back();
  EXPECT_EQ(NormalisedCells(values.colwise().reverse(), {gene_of_row}).get_all_values(),
            NormalisedCells(values).get_all_values());
}

TEST(CellMatrix, EmptyCellsAndRareGenesAreListed) {
  Matrix values = simulate_counts(30, 150);
  values.col(7).setZero();
  values.row(4).tail(145).setZero();
  const NormalisedCells normalised(values);
  EXPECT_THAT(normalised.diagnostics.dropped,
              ElementsAre(Field(&DroppedItem::name, "c0007"), Field(&DroppedItem::name, "g0004")));
  EXPECT_EQ(normalised.get_all_values().rows(), 29);
  EXPECT_EQ(normalised.data.samples[7], "c0008");
  EXPECT_EQ(NormalisedCells(values, {.min_detected = 1}).data.genes.size(), 30);
}

TEST(CellMatrix, BatchesEndWithEqualMeans) {
  Matrix values = simulate_counts(30, 200);
  values.topRightCorner(10, 80) *= 5;
  CellDesign design{.batches = std::vector<int>(200)};
  std::fill(design.batches.begin() + 120, design.batches.end(), 1);
  const NormalisedCells normalised(values, design);
  for (const Matrix& corrected : {normalised.get_all_values(), normalised.get_reduced()}) {
    EXPECT_LT(compute_max_difference(corrected.leftCols(120).rowwise().mean(),
                                     corrected.rightCols(80).rowwise().mean()),
              1e-5);
  }
}

TEST(CellMatrix, ProjectionIsTheProductWithTheWholeMatrix) {
  // Enough genes for two tiles, and enough rows for two panels.
  CellDesign design{.batches = make_index_range(60)};
  for (int& batch : design.batches) batch %= 3;
  const NormalisedCells normalised(simulate_counts(2100, 60), design);
  const Matrix map = Random(1).draw_normal_matrix(70, std::ssize(normalised.data.genes));
  const Matrix all_values = normalised.get_all_values();
  EXPECT_LT(
      compute_max_difference(normalised.data.expression.project_samples(map, {}), map * all_values),
      2e-3);
  const std::vector<int> genes{2060, 3, 2060};
  const std::vector<int> cells{9, 2};
  EXPECT_LT(compute_max_difference(normalised.data.expression.get_block(genes, cells),
                                   all_values(genes, cells)),
            1e-6);
}

TEST(CellMatrix, DepthMakesNoCorrelations) {
  const Matrix values = simulate_counts(200, 1000);
  const auto compute_mean_correlation = [](const Matrix& rows) {
    return (compute_correlations(rows.topRows(40)).sum() - 40) / (40 * 39);
  };
  const Matrix scaled = values.array().rowwise() / values.colwise().sum().array() * 1e4;
  ASSERT_GT(compute_mean_correlation(scaled.array().log1p()), 0.04) << "the usual transform";
  const NormalisedCells normalised(scaled.array().log1p());
  EXPECT_NEAR(compute_mean_correlation(normalised.get_reduced()), 0, 0.008);
  EXPECT_NEAR(compute_mean_correlation(normalised.get_all_values()), 0, 0.008);
}

TEST(CellMatrix, AllComponentsKeepMeansVariancesAndCorrelations) {
  const Matrix values = simulate_counts(40, 300, 8);
  const Matrix full = NormalisedCells(values).get_reduced();
  const Matrix reduced = NormalisedCells(values, {}, {.components = 50}).get_reduced();
  ASSERT_EQ(reduced.cols(), 51);
  EXPECT_LT(compute_max_difference(compute_correlations(reduced), compute_correlations(full)),
            1e-3);
  EXPECT_LT(compute_max_difference(reduced.rowwise().mean(), full.rowwise().mean()), 1e-4);
  EXPECT_LT(compute_max_difference(reduced.rowwise().squaredNorm() / 51,
                                   full.rowwise().squaredNorm() / 300),
            1e-4);
}

TEST(CellMatrix, FewComponentsFindTheLeadingOnesOnAnyThreads) {
  const Matrix values = simulate_counts(120, 1100, 12);
  const NormalisedCells one(values, {}, {.components = 10}, RunContext({.threads = 1}));
  const NormalisedCells three(values, {}, {.components = 10}, RunContext({.threads = 3}));
  EXPECT_EQ(one.get_reduced(), three.get_reduced());
  const VectorD exact =
      decompose_symmetric(
          compute_correlations(NormalisedCells(values).get_reduced()).cast<double>())
          .values;
  const double best = exact.head(10).sum() / 120;
  EXPECT_LE(one.reduced.reduction->variance_fraction, best + 1e-6);
  EXPECT_GT(one.reduced.reduction->variance_fraction, 0.96 * best);
}

TEST(CellMatrix, ManyDenseSamplesOfLowRankAreReducedExactly) {
  Random random(2);
  const Matrix values =
      (random.draw_normal_matrix(60, 4) * random.draw_normal_matrix(4, 2001)).array() + 9;
  const Dataset data{.expression = ExpressionMatrix(values, 20)};
  const Matrix reduced = *reduce_expression(data).values;
  ASSERT_EQ(reduced.cols(), 21);
  EXPECT_LT(compute_max_difference(compute_correlations(reduced), compute_correlations(values)),
            1e-3);
  const Matrix map = random.draw_normal_matrix(3, 60);
  EXPECT_LT(compute_max_difference(data.expression.project_samples(map, {}), map * values), 1e-3);
}

TEST(CellMatrix, ASubsetKeepsItsValuesAndLosesSilentGenes) {
  Matrix values = simulate_counts(30, 300);
  values.row(2).head(100).setZero();
  const NormalisedCells normalised(values);
  Dataset data = normalised.data;
  data.tfs = {"g0000"};
  data.tf_rows = {0};
  Diagnostics diagnostics;
  const Dataset subset = select_samples(data, make_index_range(100), diagnostics);
  std::vector<int> retained = make_index_range(30);
  std::erase(retained, 2);
  ASSERT_EQ(subset.genes, select_elements(data.genes, retained));
  EXPECT_LT(compute_max_difference(
                subset.expression.get_block(make_index_range(29), make_index_range(100)),
                normalised.get_all_values()(retained, make_index_range(100))),
            1e-6);
}

Expression make_annotated_cells(float scale) {
  Matrix values(2, 6);
  values << 1, 2, 4, 8, 16, 0, 0, 1, 0, 1, 0, 1;
  Expression cells{.genes = {"a", "b"},
                   .samples = make_numbered_names("c", 6),
                   .values = to_sparse(scale * values)};
  cells.sample_annotations.add("donor", Names{"y", "x", "y", "x", "", "z"})
      .add("sex", Names{"f", "m", "f", "m", "f", "f"})
      .add("phase", Names{"S", "S", "G1", "S", "S", "S"});
  wrap_sparse_values(cells);
  return cells;
}

TEST(Pseudobulk, SumsCountsAndKeepsWhatTheCellsShare) {
  Expression cells = make_annotated_cells(1);
  Diagnostics diagnostics;
  aggregate_pseudobulk(cells, {.cells = {.pseudobulk = {"donor", "sex"}, .min_cells = 2}},
                       diagnostics, {});
  EXPECT_THAT(cells.samples, ElementsAre("x_m", "y_f"));
  EXPECT_EQ(std::get<Matrix>(cells.values), (Matrix(2, 2) << 10, 5, 2, 0).finished());
  EXPECT_EQ(cells.sample_annotations.at("sex").text(1), "f");
  EXPECT_EQ(cells.sample_annotations.at("cells").number(0), 2);
  EXPECT_EQ(cells.sample_annotations.find("phase"), nullptr);
  EXPECT_EQ(diagnostics.dropped.size(), 2);
}

TEST(Pseudobulk, RejectsLoggedValues) {
  Expression cells = make_annotated_cells(0.3F);
  Diagnostics diagnostics;
  EXPECT_THROW(aggregate_pseudobulk(cells, {.cells = {.pseudobulk = {"donor"}, .min_cells = 1}},
                                    diagnostics, {}),
               InputError);
}

}  // namespace
}  // namespace regwire
