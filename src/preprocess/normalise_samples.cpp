#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <span>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/name_matching.hpp"
#include "numeric/statistics.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr float missing_value = std::numeric_limits<float>::quiet_NaN();
constexpr Index genes_per_task = 256;

/// Stores the sum or the mean of `rows` in the first of them. Non-finite values become NaN.
void merge_into_first(Matrix& values, const std::vector<int>& rows, bool sum) {
  auto merged = values.row(rows.front());
  if (rows.size() == 1) {
    merged += 0 * merged;  // Zero times infinity is NaN.
    return;
  }
  std::vector<float> finite;
  for (Index sample = 0; sample < values.cols(); ++sample) {
    finite.clear();
    for (const int row : rows) {
      if (std::isfinite(values(row, sample))) finite.push_back(values(row, sample));
    }
    // Sorted, so that the order of the rows cannot change the last bit.
    std::ranges::sort(finite);
    const double total = std::accumulate(finite.begin(), finite.end(), 0.0);
    const double scale = static_cast<double>(sum ? rows.size() : 1) / std::ssize(finite);
    merged[sample] = finite.empty() ? missing_value : static_cast<float>(total * scale);
  }
}

/// One row per gene, in the genes' order. It works in place, as a copy would double the memory.
Matrix merge_rows(Matrix values, const std::vector<int>& gene_of_row, Index genes, bool sum,
                  const RunContext& run) {
  std::vector<std::vector<int>> rows_of_gene(genes);
  Eigen::PermutationMatrix<Eigen::Dynamic> permutation(values.rows());
  auto next_unused_index = static_cast<int>(genes);
  for (int row = 0; row < values.rows(); ++row) {
    const int gene = gene_of_row[row];
    permutation.indices()[row] =
        gene >= 0 && rows_of_gene[gene].empty() ? gene : next_unused_index++;
    if (gene >= 0) rows_of_gene[gene].push_back(row);
  }
  run.parallel_blocks(genes, genes_per_task, [&](Index first, Index size) {
    for (Index gene = first; gene < first + size; ++gene) {
      merge_into_first(values, rows_of_gene[gene], sum);
    }
  });
  values = permutation * values;
  values.conservativeResize(genes, Eigen::NoChange);
  return values;
}

/// The steps that make dense expression finite, logged and free of batch means.
class SampleNormaliser {
 public:
  SampleNormaliser(Dataset& data, Matrix& values, const RunContext& run)
      : data_(data), values_(values), batches_(data.batches), run_(run) {}

  ReadLog log;
  std::vector<DroppedItem> dropped;

  /// Drops the samples that are outliers in their number of detected genes or of reads. Their
  /// zeros would otherwise dominate every activity.
  void drop_failed_libraries(const std::vector<ValueSummary>& summaries, bool is_counts) {
    constexpr Index min_gene_count = 100;
    if (values_.cols() < 3 || summaries.front().value_count < min_gene_count) return;
    std::vector<double> detected_counts;
    std::vector<double> totals;
    for (const ValueSummary& summary : summaries) {
      detected_counts.push_back(static_cast<double>(summary.value_count - summary.floor_count));
      totals.push_back(summary.magnitude_sum);
    }
    const double median_detected = compute_median(detected_counts);
    const double median_total = compute_median(totals);
    // Among deeply sequenced single cells the number varies widely, and a low one is no outlier.
    const bool is_uniform = compute_quantile(detected_counts, 0.3) > 0.85 * median_detected;
    drop_samples(
        "is a failed library, with far fewer reads or detected genes than the others (set "
        "`min_detected` to 0 to retain it)",
        [&](Index sample) {
          const double detected_ratio = detected_counts[sample] / median_detected;
          const double depth_ratio = is_counts ? totals[sample] / median_total : 1;
          return summaries[sample].value_count > 0 &&
                 (depth_ratio < 0.005 || (depth_ratio < 0.05 && detected_ratio < 0.6) ||
                  (is_uniform && detected_ratio < 0.4 && summaries[sample].missing_count == 0));
        });
  }

  /// In a table of differential expression, a gene that a contrast does not list has not changed.
  void set_missing_to_zero() {
    drop_genes("has no values",
               [&](Index gene) { return values_.row(gene).array().isNaN().all(); });
    const Index missing_count = values_.array().isNaN().count();
    if (missing_count == 0) return;
    values_ = values_.array().isNaN().select(0.0F, values_);
    log.notes.push_back(fmt::format("{} missing fold changes are set to 0", missing_count));
  }

  void drop_sparse_rows_and_columns() {
    has_missing_ = std::isnan(values_.sum());  // Many times faster than a search.
    if (!has_missing_) return;
    const auto count_missing = [](const auto& values) { return values.array().isNaN().count(); };
    drop_samples("has no values",
                 [&](Index index) { return count_missing(values_.col(index)) == values_.rows(); });
    drop_genes("is missing in more than half of the samples",
               [&](Index index) { return 2 * count_missing(values_.row(index)) > values_.cols(); });
    drop_samples("is missing more than half of the genes", [&](Index index) {
      return 2 * count_missing(values_.col(index)) > values_.rows();
    });
    drop_genes("has no values",
               [&](Index index) { return count_missing(values_.row(index)) == values_.cols(); });
  }

  void apply_log(Transform transform, std::optional<int> min_detected) {
    Eigen::RowVectorXf scale = Eigen::RowVectorXf::Ones(values_.cols());
    float detection_threshold = 1;
    if (transform == Transform::counts) {
      drop_samples("has no counts",
                   [&](Index index) { return !(values_.col(index).array() > 0).any(); });
      scale = compute_size_factors(values_, run_).cwiseInverse().transpose();
      // If a quarter of the values reach this count, lower counts do not count as detection.
      constexpr float deep_library_threshold = 5;
      if (4 * (values_.array() >= deep_library_threshold).count() > values_.size())
        detection_threshold = deep_library_threshold;
    }
    const Index samples = values_.cols();
    const Index min_sample_count = min_detected.value_or(
        static_cast<int>(std::max(samples / 50, std::min<Index>(3, (samples + 1) / 2))));
    drop_genes(fmt::format("is barely detected (reaches {} in fewer than {} samples)",
                           detection_threshold, min_sample_count),
               [&](Index index) {
                 return (values_.row(index).array() >= detection_threshold).count() <
                        min_sample_count;
               });
    for_each_gene([&](Index gene) {
      // The scalar function gives the same result at any memory alignment.
      for (Index index = 0; index < samples; ++index) {
        values_(gene, index) = std::log2(values_(gene, index) * scale[index] + 1);
      }
    });
  }

  /// Shifts each batch's mean to the gene's mean. A batch of one sample is not shifted, since
  /// that would remove its signal.
  void remove_batches() {
    if (batches_.empty()) return;
    const int batches = std::ranges::max(batches_) + 1;
    for_each_gene([&](Index gene) {
      std::vector<double> sums(batches);
      std::vector<double> sizes(batches);
      for (Index index = 0; index < values_.cols(); ++index) {
        if (std::isnan(values_(gene, index))) continue;
        sums[batches_[index]] += values_(gene, index);
        sizes[batches_[index]] += 1;
      }
      const double gene_mean = compute_gene_mean(gene);
      for (Index index = 0; index < values_.cols(); ++index) {
        const int batch = batches_[index];
        if (sizes[batch] < 2) continue;
        values_(gene, index) =
            static_cast<float>(values_(gene, index) - sums[batch] / sizes[batch] + gene_mean);
      }
    });
  }

  /// Returns the number of imputed values.
  Index impute_missing() {
    Index imputed_count = 0;
    std::string example;
    for (Index gene = 0; has_missing_ && gene < values_.rows(); ++gene) {
      const auto mean = static_cast<float>(compute_gene_mean(gene));
      for (Index index = 0; index < values_.cols(); ++index) {
        if (!std::isnan(values_(gene, index))) continue;
        values_(gene, index) = mean;
        if (imputed_count++ == 0)
          example = fmt::format("{} in {}", data_.genes[gene], data_.samples[index]);
      }
    }
    if (imputed_count == 0) return 0;
    log.warnings.push_back(fmt::format(
        "{} missing values ({:.2g}%), such as that of {}, are filled with their gene's mean",
        imputed_count,
        100.0 * static_cast<double>(imputed_count) / static_cast<double>(values_.size()), example));
    return imputed_count;
  }

  void drop_constant() {
    drop_genes("is constant", [&](Index index) { return !is_variable(values_.row(index)); });
  }

 private:
  void for_each_gene(const std::function<void(Index)>& task) const {
    run_.parallel_blocks(values_.rows(), genes_per_task, [&](Index first, Index size) {
      for (Index gene = first; gene < first + size; ++gene) task(gene);
    });
  }

  [[nodiscard]] double compute_gene_mean(Index gene) const {
    double sum = 0;
    double finite = 0;
    for (const float value : values_.row(gene)) {
      if (std::isnan(value)) continue;
      sum += value;
      finite += 1;
    }
    return sum / finite;
  }

  /// Removes the names that satisfy `is_dropped`, and returns the original indices of the others.
  std::vector<int> filter_names(const char* kind, Names& names, const std::string& reason,
                                const std::function<bool(Index)>& is_dropped, Names& messages) {
    std::vector<int> retained;
    Names dropped_names;
    for (int index = 0; index < std::ssize(names); ++index) {
      if (is_dropped(index)) {
        dropped.push_back({kind, dropped_names.emplace_back(names[index]), "", reason});
      } else {
        retained.push_back(index);
      }
    }
    if (retained.empty())
      throw InputError(fmt::format("every {} of the expression {}", kind, reason));
    if (dropped_names.empty()) return retained;
    messages.push_back(fmt::format("{} of {} {}s are left out, as each {}: {}",
                                   dropped_names.size(), names.size(), kind, reason,
                                   format_examples(dropped_names)));
    names = select_elements(names, retained);
    return retained;
  }

  void drop_genes(const std::string& reason, const std::function<bool(Index)>& is_dropped) {
    const std::vector<int> retained =
        filter_names("gene", data_.genes, reason, is_dropped, log.notes);
    if (std::ssize(retained) == values_.rows()) return;
    values_ = Matrix(values_(retained, Eigen::seqN(0, values_.cols())));
  }

  void drop_samples(const std::string& reason, const std::function<bool(Index)>& is_dropped) {
    const std::vector<int> retained =
        filter_names("sample", data_.samples, reason, is_dropped, log.warnings);
    if (std::ssize(retained) == values_.cols()) return;
    values_ = Matrix(values_(Eigen::seqN(0, values_.rows()), retained));
    data_.sample_annotations = data_.sample_annotations.select_rows(retained);
    if (!batches_.empty()) batches_ = select_elements(batches_, retained);
  }

  Dataset& data_;
  Matrix& values_;
  std::vector<int>& batches_;
  const RunContext& run_;
  bool has_missing_ = false;
};

const char* describe_transform(Transform transform, bool is_fold_change) {
  if (transform == Transform::none) return "taken as they are";
  if (transform == Transform::counts) return "normalised for depth, then log2(x + 1) is taken";
  return is_fold_change ? "log2(x) is taken" : "log2(x + 1) is taken";
}

}  // namespace

bool is_variable(const Eigen::Ref<const Eigen::RowVectorXf>& values) {
  constexpr float relative_tolerance = 4 * std::numeric_limits<float>::epsilon();
  const float low = values.minCoeff();
  const float high = values.maxCoeff();
  return values.size() == 1 ||
         high - low > relative_tolerance * std::max(std::abs(low), std::abs(high));
}

void normalise_samples(Dataset& data, Matrix values, const std::vector<ValueSummary>& summaries,
                       const std::vector<int>& gene_of_row,
                       const DataInterpretation& interpretation, const InputOptions& input,
                       Diagnostics& diagnostics, const RunContext& run) {
  const Transform transform = interpretation.transform;
  const bool is_fold_change = interpretation.data_type == DataType::fold_change;
  const bool is_linear_level = transform != Transform::none && !is_fold_change;
  SampleNormaliser normaliser(data, values, run);
  normaliser.log.notes.push_back(fmt::format("{}: {}", interpretation.description,
                                             describe_transform(transform, is_fold_change)));
  if (is_linear_level) {
    const auto factor = static_cast<float>(interpretation.unit_factor);
    for (float& value : std::span(values.data(), values.size()))
      value = value < 0 ? 0 * value : factor * value;
  } else if (transform == Transform::log) {
    for (float& value : std::span(values.data(), values.size())) value = std::log2(value);
  }

  const bool is_counts = transform == Transform::counts;
  const auto repeated_row_count =
      std::ssize(gene_of_row) - std::ranges::count(gene_of_row, -1) - std::ssize(data.genes);
  if (repeated_row_count > 0) {
    normaliser.log.notes.push_back(fmt::format("{} rows repeat a gene; each gene's rows are {}",
                                               repeated_row_count,
                                               is_counts ? "summed" : "averaged"));
  }
  values = merge_rows(std::move(values), gene_of_row, std::ssize(data.genes), is_counts, run);

  // For pseudobulk samples, `min_cells` has this role.
  if (interpretation.data_type == DataType::bulk && input.min_detected != 0 &&
      input.cells.pseudobulk.empty()) {
    normaliser.drop_failed_libraries(summaries, is_counts);
  }
  if (interpretation.is_missing_unchanged) normaliser.set_missing_to_zero();
  normaliser.drop_sparse_rows_and_columns();
  if (is_linear_level)
    normaliser.apply_log(transform, input.keep_all_genes ? 0 : input.min_detected);
  normaliser.remove_batches();
  const Index imputed_count = normaliser.impute_missing();
  // A gene whose fold changes are all equal, often 0, is still a measurement of no change.
  if (!is_fold_change && !input.keep_all_genes) normaliser.drop_constant();
  diagnostics.log_input("expression", input.expression.path, normaliser.log).imputed_value_count =
      imputed_count;
  add_dropped_sorted(std::move(normaliser.dropped), diagnostics);
  data.expression = ExpressionMatrix(std::move(values), input.cells.components);
}

}  // namespace regwire
