#include "evaluation/forecast_scores.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "evaluation/name_indices.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Pearson's r, or 0 if either vector is constant.
double correlate_changes(VectorD left, VectorD right) {
  if (left.minCoeff() == left.maxCoeff() || right.minCoeff() == right.maxCoeff()) return 0;
  left.array() -= left.mean();
  right.array() -= right.mean();
  return left.dot(right) / (left.norm() * right.norm());
}

/// The rows of the scored genes in both matrices.
struct CommonGenes {
  std::vector<int> measured_rows;
  std::vector<int> forecast_rows;
};

CommonGenes find_common_genes(const LabelledMatrix& predicted, const LabelledMatrix& measured,
                              const Names& perturbed_tfs,
                              const std::vector<int>& measured_columns) {
  std::vector<int> forecast_rows = find_name_indices(measured.rows, predicted.rows);
  for (const int row : find_name_indices(perturbed_tfs, measured.rows)) {
    if (row >= 0) forecast_rows[row] = -1;
  }
  CommonGenes genes;
  for (int row = 0; row < std::ssize(forecast_rows); ++row) {
    const auto is_measured = [&](int column) {
      return column < 0 || std::isfinite(measured.values(row, column));
    };
    if (forecast_rows[row] < 0 || !std::ranges::all_of(measured_columns, is_measured)) continue;
    genes.measured_rows.push_back(row);
    genes.forecast_rows.push_back(forecast_rows[row]);
  }
  constexpr std::size_t min_gene_count = 3;
  if (genes.measured_rows.size() < min_gene_count) {
    throw InputError(
        fmt::format("`measured_changes` ({}) and the forecasts ({}) have {} complete genes in "
                    "common besides the "
                    "perturbed TFs; at least {} are required",
                    format_examples(measured.rows), format_examples(predicted.rows),
                    genes.measured_rows.size(), min_gene_count));
  }
  return genes;
}

/// For each experiment, the column that is named after its sample, or else a column for its TF,
/// preferably in its direction; -1 if there is none.
std::vector<int> match_forecasts(const Forecasts& forecasts, const Perturbations& perturbations) {
  const TextColumn subjects = TextColumn::from_strings(forecasts.subjects);
  std::vector<std::vector<int>> subject_columns(subjects.levels.size());
  for (int column = 0; column < std::ssize(subjects.codes); ++column) {
    subject_columns[subjects.codes[column]].push_back(column);
  }
  const std::vector<int> by_sample = find_name_indices(perturbations.samples, subjects.levels);
  const std::vector<int> by_tf = find_name_indices(perturbations.tfs, subjects.levels);
  std::vector<int> matches(by_tf.size(), -1);
  for (std::size_t index = 0; index < matches.size(); ++index) {
    const int subject = by_sample[index] >= 0 ? by_sample[index] : by_tf[index];
    if (subject < 0) continue;
    for (const int column : subject_columns[subject]) {
      const bool has_same_direction =
          forecasts.directions[column] == perturbations.directions[index];
      if (matches[index] < 0 || has_same_direction) matches[index] = column;
    }
  }
  return matches;
}

}  // namespace

Forecasts describe_forecasts(LabelledMatrix changes, const Table* descriptions) {
  const std::size_t count = changes.columns.size();
  Forecasts forecasts{
      {}, changes.columns, std::vector<int>(count), std::vector<double>(count, NAN)};
  if (descriptions != nullptr) {
    const NameIndex column_index(changes.columns);
    const auto confidences = parse_numbers(descriptions->at("confidence"));
    if (!confidences) throw InputError("the column confidence of `forecasts` must be numeric");
    for (Index row = 0; row < descriptions->rows(); ++row) {
      const int column = column_index.find(descriptions->at("perturbation").text(row));
      if (column < 0) continue;
      forecasts.subjects[column] = descriptions->at("tfs").text(row);
      forecasts.directions[column] =
          parse_direction(descriptions->at("kind").text(row), "`forecasts`");
      forecasts.confidences[column] = (*confidences)[row];
    }
  }
  forecasts.changes = std::move(changes);
  return forecasts;
}

ForecastScores score_forecasts(const Forecasts& forecasts, const LabelledMatrix& measured,
                               const Perturbations& perturbations) {
  const std::vector<int> sample_columns =
      find_name_indices(perturbations.samples, measured.columns);
  const CommonGenes genes =
      find_common_genes(forecasts.changes, measured, perturbations.tfs, sample_columns);
  const Index gene_count = std::ssize(genes.measured_rows);
  // An experiment of unknown direction counts as being in the direction of its forecast.
  const auto get_sign = [&](std::size_t index) {
    return perturbations.directions[index] < 0 ? -1.0 : 1.0;
  };
  const auto get_oriented_change = [&](std::size_t index) -> VectorD {
    return get_sign(index) *
           measured.values(genes.measured_rows, sample_columns[index]).cast<double>();
  };

  const TextColumn tfs = TextColumn::from_strings(perturbations.tfs);
  MatrixD tf_sums = MatrixD::Zero(std::ssize(tfs.levels), gene_count);
  VectorD tf_counts = VectorD::Zero(tf_sums.rows());
  for (std::size_t index = 0; index < sample_columns.size(); ++index) {
    if (sample_columns[index] < 0) continue;
    tf_sums.row(tfs.codes[index]) += get_oriented_change(index);
    ++tf_counts[tfs.codes[index]];
  }
  if ((tf_counts.array() > 0).count() < 2) {
    throw InputError(
        "`measured_changes` has experiments on one TF only; the baseline requires at least two");
  }
  const VectorD total = tf_sums.colwise().sum();

  ForecastScores scores{.gene_count = gene_count};
  const std::vector<int> forecast_columns = match_forecasts(forecasts, perturbations);
  for (std::size_t index = 0; index < sample_columns.size(); ++index) {
    const int column = forecast_columns[index];
    if (sample_columns[index] < 0) continue;
    if (column < 0) {
      ++scores.skipped_count;
      continue;
    }
    const bool has_directions =
        forecasts.directions[column] != 0 && perturbations.directions[index] != 0;
    const double sign = has_directions ? forecasts.directions[column] : get_sign(index);
    VectorD predicted = sign * forecasts.changes.values(genes.forecast_rows, column).cast<double>();
    predicted = predicted.array().isFinite().select(predicted, 0);
    const int tf = tfs.codes[index];
    const VectorD baseline =
        (total - tf_sums.row(tf).transpose()) / (tf_counts.sum() - tf_counts[tf]);
    const VectorD change = get_oriented_change(index);
    scores.samples.push_back(perturbations.samples[index]);
    scores.tfs.push_back(perturbations.tfs[index]);
    scores.confidences.push_back(forecasts.confidences[column]);
    scores.correlations.push_back(correlate_changes(predicted, change - baseline));
    scores.raw_correlations.push_back(correlate_changes(predicted, change));
    scores.baseline_correlations.push_back(correlate_changes(baseline, change));
  }
  if (scores.samples.empty()) {
    throw InputError(
        fmt::format("no forecast ({}) is named after a perturbed TF ({}) or its sample",
                    format_examples(forecasts.subjects), format_examples(tfs.levels)));
  }
  return scores;
}

double average_top_quarter(const ForecastScores& scores) {
  if (std::ranges::any_of(scores.confidences, [](double value) { return std::isnan(value); })) {
    return NAN;
  }
  std::vector<double> sorted = scores.confidences;
  std::ranges::sort(sorted, std::greater{});
  const std::size_t count = std::max<std::size_t>(1, sorted.size() / 4);
  const double cutoff = sorted[count - 1];
  const auto above_count = std::ranges::find(sorted, cutoff) - sorted.begin();
  const double tie_weight = static_cast<double>(count - above_count) /
                            static_cast<double>(std::ranges::count(sorted, cutoff));
  double sum = 0;
  for (std::size_t index = 0; index < sorted.size(); ++index) {
    const double confidence = scores.confidences[index];
    if (confidence >= cutoff)
      sum += (confidence > cutoff ? 1 : tie_weight) * scores.correlations[index];
  }
  return sum / static_cast<double>(count);
}

}  // namespace regwire
