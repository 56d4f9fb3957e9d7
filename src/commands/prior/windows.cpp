#include "commands/prior/windows.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/indices.hpp"

namespace regwire {
namespace {

/// Adjacent genes on one strand that are this close are predicted to share an operon.
constexpr int max_operon_gap = 60;

/// A weight that is 1 on a plateau upstream of the start site, and decays on both sides. Distances
/// are in bases, and positive upstream.
struct WindowShape {
  int min_distance;
  int plateau_start;
  int plateau_end;
  int max_distance;
  double decay_length;     ///< Beyond the plateau.
  float gene_body_weight;  ///< A factor for positions inside any gene.
  int max_peak_distance;
  double peak_decay_length;  ///< Of the weight of distal peaks.
  double target_fraction;    ///< Of the genes, per TF.
};

const WindowShape& get_window_shape(PromoterWindows kind) {
  // The compact shape was chosen on yeast. The other two follow the usual ranges of their genomes.
  static constexpr WindowShape compact{0, 80, 500, 1000, 200, 0.1F, 5000, 1000, 0.125};
  static constexpr WindowShape mammalian{-500, -100, 500, 2000, 500, 1, 100'000, 20'000, 0.05};
  static constexpr WindowShape bacterial{-50, 0, 200, 300, 100, 0.3F, 300, 100, 0.025};
  if (kind == PromoterWindows::compact) return compact;
  return kind == PromoterWindows::mammalian ? mammalian : bacterial;
}

double compute_promoter_weight(const WindowShape& shape, int distance) {
  constexpr double downstream_weight = 0.3;
  if (distance < shape.min_distance || distance > shape.max_distance) return 0;
  if (distance < shape.plateau_start) return downstream_weight;
  return std::exp(-std::max(0, distance - shape.plateau_end) / shape.decay_length);
}

int compute_upstream_distance(const StartSite& site, int position) {
  return site.is_reverse ? position - site.position : site.position - position;
}

bool is_in_same_operon(const GenomicInterval& left, const GenomicInterval& right) {
  return left.chromosome == right.chromosome && left.is_reverse == right.is_reverse &&
         right.start - left.end <= max_operon_gap && right.start > left.start &&
         right.end > left.end;
}

}  // namespace

ChromosomeWindows::ChromosomeWindows(const std::vector<GenomicInterval>& intervals,
                                     const std::vector<int>& genes, PromoterWindows kind)
    : kind_(kind) {
  std::vector<int> order = make_index_range(std::ssize(intervals));
  std::ranges::sort(order, {}, [&](int row) {
    return std::tuple(intervals[row].start, intervals[row].end, genes[row]);
  });
  for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
    for (++last; last < order.size() && kind == PromoterWindows::bacterial &&
                 is_in_same_operon(intervals[order[last - 1]], intervals[order[last]]);)
      ++last;
    const bool is_reverse = intervals[order[first]].is_reverse;
    const int position =
        is_reverse ? intervals[order[last - 1]].end - 1 : intervals[order[first]].start;
    for (std::size_t index = first; index < last; ++index)
      start_sites_.push_back({position, is_reverse, genes[order[index]]});
  }
  std::ranges::stable_sort(start_sites_, {}, &StartSite::position);
  for (const GenomicInterval& interval : intervals) {
    gene_starts_.push_back(interval.start);
    gene_ends_.push_back(interval.end);
  }
  std::ranges::sort(gene_starts_);
  std::ranges::sort(gene_ends_);
}

bool ChromosomeWindows::is_inside_gene(int position) const {
  return std::ranges::upper_bound(gene_starts_, position) - gene_starts_.begin() >
         std::ranges::upper_bound(gene_ends_, position) - gene_ends_.begin();
}

std::vector<WeightedRange> ChromosomeWindows::list_promoter_ranges() const {
  const WindowShape& shape = get_window_shape(kind_);
  const int bin_length = shape.max_distance / 20;
  std::vector<WeightedRange> ranges;
  for (const StartSite& site : start_sites_) {
    // The bases at the upstream distances (near, far].
    for (int near = shape.min_distance; near < shape.max_distance; near += bin_length) {
      const int far = std::min(near + bin_length, shape.max_distance);
      const int start = site.is_reverse ? site.position + near + 1 : site.position - far;
      const int middle = start + (far - near) / 2;
      const double weight = compute_promoter_weight(shape, (near + far) / 2) *
                            (is_inside_gene(middle) ? shape.gene_body_weight : 1);
      if (start + far - near > 0)
        ranges.push_back(
            {std::max(0, start), start + far - near, site.gene, static_cast<float>(weight)});
    }
  }
  return ranges;
}

void ChromosomeWindows::link_peak(int start, int end, std::vector<WeightedRange>& ranges) const {
  constexpr double max_distal_weight = 0.3;
  const WindowShape& shape = get_window_shape(kind_);
  auto site = std::ranges::lower_bound(start_sites_, start - shape.max_peak_distance, {},
                                       &StartSite::position);
  for (; site != start_sites_.end() && site->position - shape.max_peak_distance < end; ++site) {
    // The peak's position that is closest to the middle of the plateau.
    const int plateau_middle = (shape.plateau_start + shape.plateau_end) / 2;
    const int position =
        std::clamp(site->position + (site->is_reverse ? plateau_middle : -plateau_middle), start,
                   std::max(start, end - 1));
    const int distance = compute_upstream_distance(*site, position);
    const double distal_weight =
        max_distal_weight * std::exp(-std::abs(distance) / shape.peak_decay_length);
    const double weight = std::max(compute_promoter_weight(shape, distance), distal_weight);
    ranges.push_back({start, end, site->gene, static_cast<float>(weight)});
  }
}

PromoterWindows detect_promoter_windows(const Annotation& annotation) {
  // The mean gene is 1 kb long in bacteria and yeast, 2 to 6 kb in plants, worms and flies, and
  // over 20 kb in vertebrates. Over 40% of bacterial genes continue an operon, and under 5% in
  // yeast.
  constexpr double min_mammalian_gene_length = 10'000;
  constexpr double max_bacterial_gene_length = 1500;
  constexpr double min_operon_fraction = 0.25;
  std::vector<GenomicInterval> intervals;
  for (const AnnotatedGene& gene : annotation.genes) intervals.push_back(gene.interval);
  std::ranges::sort(intervals, {}, [](const GenomicInterval& interval) {
    return std::tie(interval.chromosome, interval.start);
  });
  double length_sum = 0;
  double operon_count = 0;
  for (std::size_t index = 0; index < intervals.size(); ++index) {
    length_sum += intervals[index].end - intervals[index].start;
    if (index > 0 && is_in_same_operon(intervals[index - 1], intervals[index])) ++operon_count;
  }
  const auto gene_count = static_cast<double>(intervals.size());
  if (length_sum > min_mammalian_gene_length * gene_count) return PromoterWindows::mammalian;
  const bool is_bacterial = length_sum < max_bacterial_gene_length * gene_count &&
                            operon_count > min_operon_fraction * gene_count;
  return is_bacterial ? PromoterWindows::bacterial : PromoterWindows::compact;
}

int choose_target_count(PromoterWindows kind, Index gene_count) {
  return static_cast<int>(std::clamp(
      get_window_shape(kind).target_fraction * static_cast<double>(gene_count), 20.0, 2000.0));
}

}  // namespace regwire
