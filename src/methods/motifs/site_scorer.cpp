#include "methods/motifs/site_scorer.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "methods/motifs/motif_panel.hpp"

namespace regwire {

SiteScorer::SiteScorer(const MatrixD& ratios, double gc_fraction)
    : log_odds_(ratios.array().log2()), upper_tails_{1} {
  constexpr double steps_per_bit = 100;
  steps_ = ((log_odds_.colwise() - log_odds_.rowwise().minCoeff()).array() * steps_per_bit)
               .round()
               .cast<int>();
  const std::array background{(1 - gc_fraction) / 2, gc_fraction / 2, gc_fraction / 2,
                              (1 - gc_fraction) / 2};
  for (Index position = 0; position < steps_.rows(); ++position) {
    std::vector<double> next(upper_tails_.size() + steps_.row(position).maxCoeff());
    for (int base = 0; base < 4; ++base) {
      const int step = steps_(position, base);
      for (std::size_t sum = 0; sum < upper_tails_.size(); ++sum)
        next[sum + step] += background[base] * upper_tails_[sum];
    }
    upper_tails_ = std::move(next);
  }
  std::partial_sum(upper_tails_.rbegin(), upper_tails_.rend(), upper_tails_.rbegin());
}

void SiteScorer::score_site(const std::uint16_t* words, MotifSite& site) const {
  const Index width = log_odds_.rows();
  double score = 0;
  int step_sum = 0;
  for (Index position = 0; position < width; ++position) {
    const int letter = words[site.offset + (site.is_reverse ? width - 1 - position : position)] /
                       first_letter_weight;
    const int base = site.is_reverse ? 3 - letter : letter;
    score += log_odds_(position, base);
    step_sum += steps_(position, base);
  }
  site.score = static_cast<float>(score);
  site.p_value = std::min(1.0, upper_tails_[step_sum]);
}

}  // namespace regwire
