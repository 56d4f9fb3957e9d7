#include "report/confounding.hpp"

#include <algorithm>
#include <ranges>
#include <string_view>

#include "report/result_access.hpp"

namespace regwire::reporting {

std::vector<Confounding> classify_confounding(const Table& regulators) {
  // A regulon that is this many times larger than each of its partners dominates them.
  constexpr double min_dominant_size_ratio = 10;
  constexpr std::string_view separator = "; ";
  const NameIndex tf_rows(get_texts(regulators, "tf"));
  const Names partner_lists = get_texts(regulators, "confounded_with");
  const Names identifiable = get_texts(regulators, "identifiable");
  const std::vector<double> sizes = get_numbers(regulators, "prior_targets");
  std::vector<Confounding> classes(regulators.rows(), Confounding::none);
  for (Index tf = 0; tf < regulators.rows(); ++tf) {
    // An identifiable regulon is listed as the partner of those that are nested in it.
    if (partner_lists[tf].empty() || identifiable[tf] == "yes") continue;
    const auto is_much_smaller = [&](const auto& name) {
      const int partner = tf_rows.find(std::string_view(name));
      return partner >= 0 && min_dominant_size_ratio * sizes[partner] <= sizes[tf];
    };
    const bool is_dominant =
        std::ranges::all_of(std::views::split(partner_lists[tf], separator), is_much_smaller);
    classes[tf] = is_dominant ? Confounding::dominant : Confounding::ambiguous;
  }
  return classes;
}

}  // namespace regwire::reporting
