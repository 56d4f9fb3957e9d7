#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "core/indices.hpp"
#include "io/expression/column_rules.hpp"
#include "io/expression/column_sample.hpp"
#include "io/text/header_names.hpp"

namespace regwire {
namespace {

/// Tolerates a few genes whose annotation is missing or irregular.
constexpr double min_row_fraction = 0.95;
/// Samples of one experiment have rank correlations above this, even between tissues.
constexpr double min_sample_correlation = 0.7;
/// A gene's length or GC content has a rank correlation with its expression below this.
constexpr double max_annotation_correlation = 0.45;

bool has_positive_integers(const ColumnSample& column) {
  return column.is_integer && column.min >= 0 && column.positive_fraction >= min_row_fraction;
}

bool has_strands(const ColumnSample& column) {
  return column.finite_count > 0 && std::ranges::all_of(column.values, [](float value) {
           return std::isnan(value) || std::abs(value) == 1;
         });
}

/// A gene is short relative to its position, and two samples never agree so closely at such counts.
bool are_coordinates(const ColumnSample& start, const ColumnSample& end) {
  constexpr float min_median_position = 1e4;
  constexpr float max_relative_length = 0.1F;
  // Some formats swap start and end on the minus strand, which leaves less evidence.
  constexpr float min_unordered_median_position = 1e6;
  constexpr float max_unordered_relative_length = 0.005F;
  if (!has_positive_integers(start) || !has_positive_integers(end)) return false;
  const bool is_ordered = compute_pair_fraction(start, end, std::less_equal{}) == 1;
  const float max_length = is_ordered ? max_relative_length : max_unordered_relative_length;
  const double short_fraction = compute_pair_fraction(start, end, [&](float first, float last) {
    return first != last && std::abs(last - first) < max_length * last;
  });
  return short_fraction > 0.5 &&
         start.median >= (is_ordered ? min_median_position : min_unordered_median_position);
}

/// Finds the value columns that describe the genes. Indices count the columns of `table.values`.
class AnnotationFinder {
 public:
  explicit AnnotationFinder(const ExpressionTable& table)
      : table_(table), sampler_(table.values), samples_(make_index_range(table.values.cols())) {}

  void find_annotations() {
    remove_candidates([&](int index) { return is_sparse_text(index); });
    if (table_.values.rows() < min_sampled_row_count) return;
    remove_coordinates();
    remove_candidates([&](int index) { return is_named_annotation(index); });
    const std::vector<int> main_block = find_main_block();
    references_ = select_elements(main_block,
                                  make_spaced_indices(std::ssize(main_block), max_reference_count));
    remove_candidates([&](int index) {
      return is_position(index) ||
             (!std::ranges::binary_search(main_block, index) && differs_from_samples(index));
    });
    remove_outer_outliers();
  }

  [[nodiscard]] const std::vector<int>& samples() const { return samples_; }
  [[nodiscard]] const std::vector<int>& annotations() const { return annotations_; }
  /// The columns that only their values identify as annotations.
  [[nodiscard]] const std::vector<int>& outliers() const { return outliers_; }

 private:
  static constexpr Index max_reference_count = 7;
  /// Annotations are within this many numeric columns of either side of the table.
  static constexpr int max_margin_width = 24;

  [[nodiscard]] bool is_candidate(int index) const {
    return index < max_margin_width || index >= table_.values.cols() - max_margin_width;
  }

  /// Moves the candidates that satisfy `predicate` to the annotations, unless no sample would
  /// remain.
  template <typename Predicate>
  void remove_candidates(const Predicate& predicate) {
    std::vector<int> remaining;
    std::vector<int> removed;
    for (const int index : samples_) {
      (is_candidate(index) && predicate(index) ? removed : remaining).push_back(index);
    }
    if (remaining.empty()) return;
    samples_ = std::move(remaining);
    annotations_.append_range(removed);
    std::ranges::sort(annotations_);
  }

  /// True for a text column that was empty in the rows from which the layout was detected.
  [[nodiscard]] bool is_sparse_text(int index) const {
    return table_.invalid_fields.contains(table_.columns.value_columns[index]) &&
           table_.values.col(index).array().isNaN().all();
  }

  /// Also removes a numeric chromosome before the coordinates, and a strand after them.
  void remove_coordinates() {
    constexpr float max_chromosome_number = 50;
    const auto column_count = static_cast<int>(table_.values.cols());
    for (int start = 0; start + 1 < column_count; ++start) {
      const int end = start + 1;
      if (!is_candidate(start) || !are_coordinates(sampler_[start], sampler_[end])) continue;
      remove_candidates([&](int index) {
        const ColumnSample& column = sampler_[index];
        const bool is_chromosome = index == start - 1 && has_positive_integers(column) &&
                                   column.max <= max_chromosome_number;
        return index == start || index == end || is_chromosome || has_strands(column) ||
               is_span_length(column, sampler_[start], sampler_[end]);
      });
    }
  }

  static bool is_span_length(const ColumnSample& column, const ColumnSample& start,
                             const ColumnSample& end) {
    constexpr float position_precision = 1e-6F;  // Positions are rounded to single precision.
    for (std::size_t row = 0; row < column.values.size(); ++row) {
      const float length = std::abs(end.values[row] - start.values[row]);
      if (std::abs(column.values[row] - length) > 1 + position_precision * end.values[row]) {
        return false;
      }
    }
    return column.finite_count > 0;
  }

  /// A sample's name usually has a replicate number.
  [[nodiscard]] bool may_have_annotation_name(int index) const {
    const std::string name = table_.get_value_name(index);
    return !name.empty() && std::ranges::none_of(name, is_digit);
  }

  [[nodiscard]] bool has_annotation_word(int index) const {
    return may_have_annotation_name(index) &&
           has_word(table_.get_value_name(index),
                    {"length",     "len",    "width",    "size",   "bp",    "kb",     "start",
                     "end",        "stop",   "position", "tss",    "gc",    "chr",    "chrom",
                     "chromosome", "strand", "id",       "entrez", "exons", "version"});
  }

  /// A name such as "exon_length" or "GC" may also be a sample's, so the values must confirm it.
  [[nodiscard]] bool is_named_annotation(int index) const {
    if (!has_annotation_word(index)) return false;
    const ColumnSample& column = sampler_[index];
    if (has_strands(column)) return true;
    std::vector<int> others = samples_;
    std::erase_if(others, [&](int other) { return has_annotation_word(other); });
    others.resize(std::min(std::ssize(others), max_reference_count));
    // A low correlation is no evidence if the column resembles samples that are uncorrelated too.
    if (others.size() > 2 && !has_positive_integers(column) &&
        sampler_[others.front()].negative_fraction == 0 &&
        compute_median_correlation(others.front(), others) < min_sample_correlation) {
      return false;
    }
    return column.min >= 0 && column.positive_fraction > 0.5 &&
           compute_median_correlation(index, others) < min_sample_correlation;
  }

  /// Returns the longest run of remaining columns that no text or annotation interrupts.
  [[nodiscard]] std::vector<int> find_main_block() const {
    const std::vector<int>& file_columns = table_.columns.value_columns;
    const auto are_adjacent = [&](int left, int right) {
      return file_columns[left] + 1 == file_columns[right];
    };
    std::vector<int> main_block;
    bool is_tied = false;
    for (const auto block : samples_ | std::views::chunk_by(are_adjacent)) {
      if (block.size() < main_block.size()) continue;
      is_tied = block.size() == main_block.size();
      main_block.assign_range(block);
    }
    // Equal blocks are samples that alternate with flags, such as detection calls.
    return is_tied ? samples_ : main_block;
  }

  [[nodiscard]] double compute_median_correlation(int index, const std::vector<int>& others) const {
    std::vector<double> correlations;
    for (const int other : others) {
      if (other == index) continue;
      correlations.push_back(compute_rank_correlation(sampler_[index], sampler_[other]));
    }
    return find_upper_median(std::move(correlations));
  }

  /// Returns the median of `statistic` over the reference samples other than `index`.
  template <typename Statistic>
  [[nodiscard]] double summarise_references(int index, const Statistic& statistic) const {
    std::vector<double> results;
    for (const int other : references_) {
      if (other != index) results.push_back(statistic(other));
    }
    return find_upper_median(std::move(results));
  }

  /// True for a single coordinate or numeric id, whose typical value exceeds any of the samples'.
  [[nodiscard]] bool is_position(int index) const {
    constexpr float min_median_position = 1e6;
    const ColumnSample& column = sampler_[index];
    return has_positive_integers(column) && column.median >= min_median_position &&
           references_.size() > 2 &&
           column.median >
               summarise_references(index, [&](int other) { return sampler_[other].max; }) &&
           compute_median_correlation(index, references_) < max_annotation_correlation;
  }

  /// True if the samples agree with each other, in rank or in being signed, and `index` does not.
  [[nodiscard]] bool differs_from_samples(int index) const {
    constexpr double min_negative_fraction = 0.2;
    if (std::ssize(references_) - std::ranges::count(references_, index) < 2) return false;
    const ColumnSample& column = sampler_[index];
    if (summarise_references(index, [&](int other) { return sampler_[other].negative_fraction; }) >=
        min_negative_fraction) {
      return has_positive_integers(column);
    }
    if (compute_median_correlation(index, references_) >= max_annotation_correlation) return false;
    const double sample_correlation = summarise_references(
        index, [&](int other) { return compute_median_correlation(other, references_); });
    return sample_correlation >= min_sample_correlation;
  }

  /// A failed library also differs from the samples, but unlike an annotation it has zeros.
  void remove_outer_outliers() {
    const auto is_outlier = [&](int index) {
      return is_candidate(index) && may_have_annotation_name(index) && sampler_[index].min > 0 &&
             differs_from_samples(index);
    };
    while (samples_.size() > 1 && is_outlier(samples_.front())) {
      outliers_.push_back(samples_.front());
      samples_.erase(samples_.begin());
    }
    while (samples_.size() > 1 && is_outlier(samples_.back())) {
      outliers_.push_back(samples_.back());
      samples_.pop_back();
    }
  }

  const ExpressionTable& table_;
  ColumnSampler sampler_;
  std::vector<int> samples_;
  std::vector<int> references_;  ///< A few of the columns that are most probably samples.
  std::vector<int> annotations_;
  std::vector<int> outliers_;
};

/// True if `column` is the sum or the mean of the first `sample_count` columns in every row.
bool is_row_total(const Matrix& values, Index sample_count, Index column) {
  constexpr float tolerance = 1e-3F;  // Totals are often rounded.
  const auto samples = values.leftCols(sample_count);
  const auto equals_scaled_sum = [&](float factor) {
    for (Index row = 0; row < values.rows(); ++row) {
      const float expected = factor * samples.row(row).sum();
      const float max_error = tolerance * factor * samples.row(row).cwiseAbs().sum();
      if (!(std::abs(values(row, column) - expected) <= max_error)) return false;
    }
    return true;
  };
  // The mean of equal samples equals each of them.
  return (equals_scaled_sum(1) || equals_scaled_sum(1 / static_cast<float>(sample_count))) &&
         !values.col(0).isApprox(values.col(column), 10 * tolerance);
}

}  // namespace

void remove_annotation_columns(ExpressionTable& table, ReadLog& log) {
  AnnotationFinder finder(table);
  finder.find_annotations();
  if (!finder.annotations().empty()) {
    log.notes.push_back("read as gene annotations, not as samples: " +
                        table.format_value_labels(finder.annotations()));
  }
  if (!finder.outliers().empty()) {
    log.warnings.push_back(fmt::format(
        "not read as a sample, since its values are unrelated to those of the samples: {}; if it "
        "is one, add a digit to its name",
        table.format_value_labels(finder.outliers())));
  }
  table.select_values(finder.samples());
}

void remove_total_columns(ExpressionTable& table, ReadLog& log) {
  constexpr Index min_sample_count = 3;
  constexpr Index max_total_count = 2;
  if (table.values.rows() < min_sampled_row_count) return;
  const Index column_count = table.values.cols();
  for (Index sample_count = std::max(min_sample_count, column_count - max_total_count);
       sample_count < column_count; ++sample_count) {
    const std::vector<int> totals(std::from_range, std::views::iota(sample_count, column_count));
    if (std::ranges::all_of(
            totals, [&](int total) { return is_row_total(table.values, sample_count, total); })) {
      log.notes.push_back("read as the sum or mean of the samples, not as a sample: " +
                          table.format_value_labels(totals));
      table.select_values(make_index_range(sample_count));
      return;
    }
  }
}

}  // namespace regwire
