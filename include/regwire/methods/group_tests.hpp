#pragma once

#include <functional>
#include <limits>
#include <vector>

#include "regwire/core/errors.hpp"
#include "regwire/core/matrix.hpp"
#include "regwire/core/run_context.hpp"

// Tests of TF activities and edges between groups of replicates, and along a numeric variable.
// docs/methods/compare.md specifies them.
namespace regwire {

/// The value of a statistic that the data do not determine.
inline constexpr double undetermined = std::numeric_limits<double>::quiet_NaN();

/// The linear model value ~ block + covariates + group.
struct GroupDesign {
  std::vector<int> groups;  ///< A code from 0 for each replicate; every code must occur.
  std::vector<int> blocks;  ///< A code from 0 for each replicate's pair or block; may be empty.
  MatrixD covariates;       ///< Covariates x replicates; may have no rows.

  /// The design of `replicates` only, with the same codes.
  [[nodiscard]] GroupDesign select_replicates(const std::vector<int>& replicates) const;
};

/// The groups or the trend are a linear combination of the blocks and covariates.
class ConfoundedDesignError : public InputError {
 public:
  using InputError::InputError;
};

/// Returns the expression of `genes` in `replicates`. Called on several threads.
using ExpressionReader =
    std::function<Matrix(const std::vector<int>& genes, const std::vector<int>& replicates)>;

struct ComparisonData {
  Matrix activities;  ///< TFs x replicates.
  /// Genes x TFs: the prior's signs times confidences, oriented like the activities.
  SparseMatrix regulons;
  std::vector<int> tf_genes;  ///< Each TF's own gene, or -1.
  ExpressionReader read_expression;
};

struct TfTestOptions {
  /// A TF with fewer targets that vary, not counting its own gene, gets no p-value.
  int min_targets = 5;
};

/// An estimate with its 95% confidence interval and two-sided p-value.
struct Difference {
  double effect = undetermined;
  double low = undetermined;
  double high = undetermined;
  double p_value = undetermined;
};

/// What is known about a change of one TF's activity.
struct TfEvidence {
  int target_count = 0;
  double target_score = undetermined;  ///< The z-score of its targets against comparable genes.
  double competitive_p_value = undetermined;  ///< Of `target_score`, in the effect's direction.
  double replicate_p_value = undetermined;    ///< Of the activity against the replicates' variance.
  double p_value = undetermined;              ///< The larger of the two.
  double mrna_effect = undetermined;          ///< The change of its own gene.
};

/// How strongly a TF marks a group, by its targets and its own mRNA.
struct MarkerEvidence {
  double mrna_score = undetermined;  ///< The normal score of its own gene among all genes.
  double score = undetermined;       ///< (`target_score` + `mrna_score`) / sqrt(2).
  double p_value = undetermined;     ///< Small only if both `score` and the activity are high.
};

struct TfDifference {
  Difference activity;
  double standardised_effect = undetermined;  ///< In standard deviations within the groups.
  TfEvidence evidence;
  MarkerEvidence marker;
};

enum class ContrastKind {
  reference,  ///< Groups 1, 2, ... against group 0.
  rest,       ///< Groups 0, 1, ... against the replicates of all other groups.
};

/// @return for each contrast, a test of each TF
/// @throws ConfoundedDesignError
/// @throws InputError if there are under two groups, or no residual degrees of freedom
[[nodiscard]] std::vector<std::vector<TfDifference>> test_tf_differences(
    const ComparisonData& data, const GroupDesign& design, ContrastKind kind,
    const TfTestOptions& options = {}, const RunContext& run = {});

enum class TrendDirection {
  up,
  down,
  transient_up,    ///< The curve ends less than half as far above its start as its peak is.
  transient_down,  ///< The same, below its start.
};

struct TfTrend {
  TrendDirection direction = TrendDirection::up;
  double peak = undetermined;    ///< The observed value where the curve is farthest from its start.
  double effect = undetermined;  ///< The curve at `peak` minus the curve at the smallest value.
  TfEvidence evidence;
};

struct TrendTests {
  std::vector<TfTrend> tfs;
  std::vector<double> grid;  ///< Ascending values of the variable.
  MatrixD curves;            ///< TFs x `grid`: the fitted activities.
};

/// Fits each activity by a natural cubic spline of the rank of a variable, such as time or dose.
/// @param design its groups index `values`
/// @param values the distinct values of the variable, ascending
/// @throws ConfoundedDesignError
/// @throws InputError if there are under two values, or no residual degrees of freedom
[[nodiscard]] TrendTests test_tf_trends(const ComparisonData& data, const GroupDesign& design,
                                        const std::vector<double>& values,
                                        const TfTestOptions& options = {},
                                        const RunContext& run = {});

struct EdgeDifference {
  double reference_strength = undetermined;
  Difference strength;
};

/// Tests whether each target's slope on each of its TFs differs between a group and group 0, with
/// the gene's strongest other TFs held fixed. A slope is per standard deviation of the activity
/// over all replicates. It is a score test with a sandwich variance, on the two groups' replicates.
/// @param expression genes x replicates
/// @param activities TFs x replicates
/// @param regulators for each gene, rows of `activities`, strongest first
/// @return for each of the groups 1, 2, ..., the edges in the order of `regulators`
[[nodiscard]] std::vector<std::vector<EdgeDifference>> test_edge_differences(
    ConstMatrixRef expression, ConstMatrixRef activities,
    const std::vector<std::vector<int>>& regulators, const GroupDesign& design,
    const RunContext& run = {});

}  // namespace regwire
