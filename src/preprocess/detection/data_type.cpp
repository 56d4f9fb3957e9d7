#include "preprocess/detection/data_type.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "io/name_matching.hpp"
#include "numeric/statistics.hpp"
#include "preprocess/detection/value_features.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// Beyond this magnitude, sums of squares overflow single precision.
constexpr float max_magnitude = 1e15F;
constexpr Index min_cell_count = 100;
constexpr Index min_barcoded_cell_count = 30;
/// Statistics of single samples, such as their totals, need this many genes.
constexpr Index min_gene_count = 100;

// The thresholds below lie between the values of `ValueFeatures` on 17 public data sets of bulk
// samples, single cells and fold changes, each also converted to the other scales.
constexpr double min_linear_tail_ratio = 4;
/// Higher, since the logarithm of the low counts of cells is closer to linear.
constexpr double min_sparse_linear_tail_ratio = 6;
/// Background subtraction and batch correction leave linear values with a low negative mass.
constexpr double max_linear_negative_mass = 0.05;
constexpr double min_centred_negative_mass = 0.3;
constexpr double min_fold_change_negative_fraction = 0.2;

double compute_ratio(Index numerator, Index denominator) {
  return static_cast<double>(numerator) / static_cast<double>(std::max<Index>(denominator, 1));
}

class DataTypeDetector {
 public:
  DataTypeDetector(const ExpressionSummary& summary, ContentHint hint, const Names& samples,
                   const InputOptions& options)
      : summary_(summary),
        total_(summary.total),
        features_(compute_value_features(summary.subsample)),
        hint_(hint),
        samples_(samples),
        options_(options) {}

  [[nodiscard]] DataInterpretation detect() const {
    if (std::max(-total_.min_value, total_.max_value) > max_magnitude) {
      throw_input_error("some values exceed the limit of 1e15; write NA for missing values");
    }
    if (is_declared_fold_change() || is_detected_ratio()) return interpret_fold_changes();
    const Transform transform = options_.transform ? *options_.transform : detect_transform();
    if (transform != Transform::none) return interpret_linear_values(transform);
    if (!options_.data_type && is_detected_fold_change()) return interpret_fold_changes();
    return interpret_logged_values();
  }

 private:
  [[noreturn]] void throw_input_error(const std::string& message) const {
    throw InputError(fmt::format("{}: {}", options_.expression.path, message));
  }

  [[nodiscard]] Index sample_count() const { return std::ssize(summary_.samples); }
  [[nodiscard]] bool is_integer() const { return total_.fractional_count == 0; }
  [[nodiscard]] bool is_zero_dominated() const {
    return 2 * total_.nonzero_count() < total_.value_count;
  }
  [[nodiscard]] double negative_fraction() const {
    return compute_ratio(total_.negative_count, total_.nonzero_count());
  }

  [[nodiscard]] std::vector<double> list_sample_totals() const {
    std::vector<double> totals;
    for (const ValueSummary& sample : summary_.samples) totals.push_back(sample.magnitude_sum);
    return totals;
  }

  /// The power of ten that every sample sums to, as fractions and percentages do; otherwise 0.
  [[nodiscard]] double find_constant_total() const {
    if (summary_.gene_count < min_gene_count || total_.negative_count > 0) return 0;
    const auto [min_total, max_total] = std::ranges::minmax(list_sample_totals());
    const double power = std::pow(10.0, std::round(std::log10(max_total)));
    return min_total > 0.999 * power && max_total < 1.001 * power ? power : 0;
  }

  [[nodiscard]] bool has_heavy_tail() const {
    return features_.tail_ratio >
           (is_zero_dominated() ? min_sparse_linear_tail_ratio : min_linear_tail_ratio);
  }

  [[nodiscard]] bool has_cell_count() const {
    return sample_count() >=
           (hint_ == ContentHint::single_cells ? min_barcoded_cell_count : min_cell_count);
  }

  /// Whether even the commonly detected genes have many zeros or low counts.
  [[nodiscard]] bool is_shallow() const {
    const double rate = features_.common_gene_detection_rate;
    const bool is_count = is_integer() && total_.negative_count == 0;
    return rate <= 0.6 || (is_count && rate < 0.95 && features_.mean_per_common_gene < 20);
  }

  [[nodiscard]] bool is_sparse_single_cell() const {
    if (total_.missing_count > 0) return false;
    if (options_.data_type) return options_.data_type == DataType::single_cell;
    return has_cell_count() && is_shallow();
  }

  // ---- Linear or logged

  /// A table in which only some columns are logged has no correct transform.
  void validate_common_scale() const {
    constexpr Index min_checked_gene_count = 20;
    if (summary_.gene_count < min_checked_gene_count || is_zero_dominated()) return;
    Names logged;
    Names linear;
    for (Index index = 0; index < sample_count(); ++index) {
      const ValueSummary& sample = summary_.samples[index];
      if (sample.has_large_values() && sample.max_value > 4 * max_logged_value) {
        linear.push_back(samples_[index]);
      } else if (sample.large_count == 0 && 2 * sample.fractional_count > sample.nonzero_count()) {
        logged.push_back(samples_[index]);
      }
    }
    if (logged.empty() || linear.empty()) return;
    throw_input_error(fmt::format(
        "the samples are on different scales: {} seem unlogged ({}) and {} seem logged ({}). "
        "Convert "
        "them to one scale or, if they are on one, set `transform`",
        linear.size(), format_examples(linear), logged.size(), format_examples(logged)));
  }

  [[nodiscard]] bool is_linear() const {
    if (features_.negative_mass < max_linear_negative_mass) {
      const bool is_shallow_count =
          is_zero_dominated() && total_.negative_count == 0 &&
          (is_integer() ? total_.max_value > 2 || has_cell_count() : features_.has_count_multiples);
      return total_.has_large_values() || has_heavy_tail() || is_shallow_count ||
             find_constant_total() > 0 ||
             (is_integer() && total_.negative_count == 0 && is_sparse_single_cell());
    }
    if (total_.has_large_values() && features_.negative_mass < min_centred_negative_mass) {
      throw_input_error(fmt::format(
          "{} values are too large to be logarithms, but {} are negative (down to {:.3g}). Set "
          "`transform` to log if they are linear expression levels, or `data_type` to fold-change "
          "if "
          "they are contrasts",
          total_.large_count, total_.negative_count, total_.min_value));
    }
    return false;
  }

  /// Estimated counts retain the depths of their libraries, unlike TPM and FPKM.
  [[nodiscard]] bool has_unequal_depths() const {
    constexpr double min_depth_ratio = 1.5;
    std::vector<double> means;
    for (const ValueSummary& sample : summary_.samples) {
      if (sample.value_count > 0)
        means.push_back(sample.magnitude_sum / static_cast<double>(sample.value_count));
    }
    return summary_.gene_count >= min_gene_count &&
           std::ranges::max(means) > min_depth_ratio * std::ranges::min(means);
  }

  [[nodiscard]] Transform detect_transform() const {
    if (features_.negative_mass < min_centred_negative_mass) validate_common_scale();
    if (!is_linear()) return Transform::none;
    return is_integer() || is_sparse_single_cell() || has_unequal_depths() ? Transform::counts
                                                                           : Transform::log;
  }

  /// Converts fractions, percentages and other small units to parts per `target_total`, so that the
  /// pseudocount of 1 does not dominate.
  [[nodiscard]] double choose_unit_factor(double target_total) const {
    constexpr double max_percent_total = 102;
    const double median_total = compute_median(list_sample_totals());
    const bool is_percent_subset = has_heavy_tail() && median_total <= max_percent_total;
    if (is_integer() || (find_constant_total() == 0 && !is_percent_subset)) return 1;
    return std::max(1.0,
                    std::pow(10.0, std::floor(std::log10(1.02 * target_total / median_total))));
  }

  [[nodiscard]] DataInterpretation interpret_linear_values(Transform transform) const {
    if (features_.negative_mass >= min_centred_negative_mass) {
      throw_input_error(
          fmt::format("{} values are negative (down to {:.3g}), so they cannot be logged; set "
                      "`transform` to none",
                      total_.negative_count, total_.min_value));
    }
    const bool is_sparse = is_sparse_single_cell();
    DataInterpretation interpretation{.data_type = options_.data_type.value_or(
                                          is_sparse ? DataType::single_cell : DataType::bulk),
                                      .transform = transform,
                                      .is_sparse = is_sparse,
                                      .unit_factor = choose_unit_factor(is_sparse ? 1e4 : 1e6),
                                      .description = is_integer() ? "counts" : "unlogged values"};
    if (interpretation.unit_factor > 1) {
      interpretation.description += fmt::format(" in a small unit, which are multiplied by {:.0f}",
                                                interpretation.unit_factor);
    }
    if (total_.negative_count > 0) {
      interpretation.description +=
          fmt::format(", of which {} negative ones are set to 0", total_.negative_count);
    }
    return interpretation;
  }

  // ---- Expression levels or fold changes

  [[nodiscard]] bool is_declared_fold_change() const {
    return options_.data_type ? options_.data_type == DataType::fold_change
                              : hint_ == ContentHint::fold_changes;
  }

  [[nodiscard]] bool is_detected_ratio() const {
    const bool is_undeclared =
        !options_.data_type && !options_.transform && hint_ == ContentHint::none;
    if (!is_undeclared || !features_.is_symmetric_about_one || find_constant_total() > 0)
      return false;
    if (sample_count() > 1) return features_.between_gene_fraction < 0.5;
    throw_input_error(
        "the values are positive and symmetric about 1, so they may be ratios or expression "
        "levels. "
        "For ratios set `data_type` to fold-change and `transform` to log; otherwise set "
        "`data_type` to bulk");
  }

  /// Standardised genes in which "not detected" is still one repeated value.
  [[nodiscard]] bool has_shifted_zeros() const {
    return negative_fraction() > 0.5 && !is_zero_dominated() &&
           features_.gene_floor_fraction > 0.3 && total_.missing_count == 0;
  }

  /// Standardised genes of single cells are right-skewed, unlike fold changes and bulk samples.
  [[nodiscard]] bool is_scaled_single_cell() const {
    if (!has_cell_count() || total_.negative_count == 0 || is_zero_dominated()) return false;
    const bool is_standardised =
        std::abs(features_.gene_standard_deviation - 1) < 0.3 && features_.gene_mean_rms < 0.5;
    return hint_ == ContentHint::single_cells || has_shifted_zeros() ||
           (is_standardised && features_.below_mean_fraction > 0.62);
  }

  /// For values of both signs: whether they are levels such as log-CPM.
  [[nodiscard]] bool is_signed_expression_level() const {
    // Undetected genes share the lowest value of each sample.
    const bool has_floor = summary_.gene_count >= min_gene_count && !is_integer() &&
                           compute_ratio(total_.floor_count, total_.value_count) > 0.05 &&
                           features_.gene_mean_rms > 1;
    if (has_floor || hint_ == ContentHint::abundances) return true;
    if (sample_count() == 1) {
      return features_.gene_mean_rms > 2 &&
             std::abs(features_.gene_mean_median) > 0.3 * features_.gene_mean_rms;
    }
    if (negative_fraction() < min_fold_change_negative_fraction) return true;
    const bool has_gene_levels = features_.between_gene_fraction > 0.6 &&
                                 features_.gene_mean_rms > 1 && features_.gene_mean_flatness > 0.5;
    const bool is_balanced = std::abs(negative_fraction() - 0.5) < 0.1;
    // Replicates of one contrast also agree by gene, but span a narrower range than expression
    // levels.
    const bool is_conclusive =
        features_.between_gene_fraction > 0.8 && features_.gene_mean_rms > 2 && sample_count() > 3;
    if (has_gene_levels && is_balanced && !is_conclusive) {
      throw_input_error(
          "the values may be logged expression levels, since each gene has a level of its own, or "
          "fold changes, since half are negative; set `data_type` to bulk or fold-change");
    }
    return has_gene_levels;
  }

  [[nodiscard]] bool is_detected_fold_change() const {
    if (total_.negative_count == 0 || is_scaled_single_cell()) return false;
    // Thresholded fold changes are mainly 0, as single cells are, but they have both signs.
    if (is_zero_dominated()) return negative_fraction() > 0.05 || sample_count() == 1;
    return !is_signed_expression_level();
  }

  [[nodiscard]] DataInterpretation interpret_fold_changes() const {
    if (options_.transform == Transform::counts) {
      throw UsageError(
          "`transform` counts does not apply to fold changes; unset it, or set `data_type` to "
          "bulk");
    }
    const bool is_ratio = options_.transform == Transform::log || is_detected_ratio();
    if (is_ratio && total_.negative_count > 0) {
      throw_input_error(fmt::format(
          "{} fold changes are negative, so they cannot be logged; set `transform` to none",
          total_.negative_count));
    }
    return {.data_type = DataType::fold_change,
            .transform = is_ratio ? Transform::log : Transform::none,
            .is_missing_unchanged = hint_ == ContentHint::fold_changes,
            .description = is_ratio ? "unlogged ratios" : "log fold changes or centred values"};
  }

  [[nodiscard]] DataInterpretation interpret_logged_values() const {
    const bool is_scaled = options_.data_type
                               ? options_.data_type == DataType::single_cell &&
                                     negative_fraction() > min_fold_change_negative_fraction
                               : is_scaled_single_cell();
    if (is_scaled) {
      return {
          .data_type = DataType::single_cell,
          .is_sparse = has_shifted_zeros(),
          .has_shifted_zeros = has_shifted_zeros(),
          .description =
              "scaled values (counts, selected by `use_raw` or `layer`, would be more accurate)"};
    }
    const bool is_sparse = is_sparse_single_cell();
    return {.data_type =
                options_.data_type.value_or(is_sparse ? DataType::single_cell : DataType::bulk),
            .is_sparse = is_sparse,
            .description = "logged values"};
  }

  const ExpressionSummary& summary_;
  const ValueSummary& total_;
  ValueFeatures features_;
  ContentHint hint_;
  const Names& samples_;
  const InputOptions& options_;
};

}  // namespace

DataInterpretation detect_data_type(const ExpressionSummary& summary, ContentHint hint,
                                    const Names& samples, const InputOptions& options) {
  if (summary.total.value_count == 0) {
    throw InputError(fmt::format("{}: every value is missing", options.expression.path));
  }
  return DataTypeDetector(summary, hint, samples, options).detect();
}

}  // namespace regwire
