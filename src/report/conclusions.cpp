#include "report/conclusions.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include "report/command_reports.hpp"
#include "report/confounding.hpp"
#include "report/result_access.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {
namespace {

// Conventional grades of `prior_support`. They choose a title and change no number.
constexpr double min_strong_support = 0.7;
constexpr double min_partial_support = 0.25;
/// Confounding is a warning from this fraction of the TFs, or if it affects a key TF.
constexpr double min_confounded_warning_fraction = 0.1;

Conclusion grade_prior_support(const Result& result, double support) {
  Conclusion conclusion{.id = "prior", .title = "The prior held up well"};
  if (support < min_partial_support) {
    conclusion.is_warning = true;
    conclusion.title = "Little of the prior held up";
  } else if (support < min_strong_support) {
    conclusion.title = "The prior held up in part";
  }
  const EdgeCounts counts = count_edges(result).value_or(EdgeCounts{});
  const auto kept_count = static_cast<double>(counts.kept);
  const auto prior_count = static_cast<double>(counts.kept + counts.removed);
  if (prior_count > 0) {
    conclusion.text =
        fmt::format("The network keeps {} of the prior's {} ({}) and removes {}. ",
                    group_thousands(counts.kept), format_quantity(prior_count, "edge"),
                    format_fraction(kept_count / prior_count), group_thousands(counts.removed));
  }
  conclusion.text += fmt::format("An estimated {} of the edges show in these {}s",
                                 format_fraction(support), get_sample_noun(result));
  conclusion.text +=
      kept_count < support * prior_count ? ", but not all clearly enough to be kept." : ".";
  conclusion.text += " The others may be wrong, or belong to TFs that are inactive here.";
  return conclusion;
}

std::optional<Conclusion> assess_prior(const Result& result) {
  const std::string verdict = result.record.text("prior_verdict");
  if (verdict == "too few samples") {
    return Conclusion{"prior", true, "The prior could not be judged",
                      "There are too few samples to tell its edges from chance."};
  }
  if (verdict == "unsupported") {
    return Conclusion{"prior", true, "The prior did not hold up",
                      "Its edges fit these data no better than chance."};
  }
  if (verdict == "not independent") {
    return Conclusion{"prior", true, "The prior could not be judged",
                      "It was inferred from this expression, so it fits by construction."};
  }
  const double support = result.record.number("prior_support");
  if (std::isfinite(support)) return grade_prior_support(result, support);
  if (count_table_rows(result, "regulators") == 0) return std::nullopt;
  if (result.command == "netrex") {
    return Conclusion{
        "prior", false, "This run does not test the prior",
        "How many edges NetREX keeps follows from its settings, and it lists every edge that any "
        "fit found, so read them from the top. To learn whether the prior holds up, run `regwire "
        "infer` or `regwire priorboost`."};
  }
  if (result.command != "activity") return std::nullopt;
  return Conclusion{
      "prior", false, "The prior was taken as given",
      "No edge was tested or added. To learn which edges these data support, run `regwire infer`."};
}

std::optional<Conclusion> assess_confounding(const Result& result, const Names& key_tfs) {
  const Table* regulators = find_table(result, "regulators");
  if (regulators == nullptr) return std::nullopt;
  const Names tfs = get_texts(*regulators, "tf");
  const std::vector<Confounding> classes = classify_confounding(*regulators);
  const Index count = std::ranges::count(classes, Confounding::ambiguous);
  if (count == 0) return std::nullopt;
  const NameIndex tf_rows(tfs);
  Names affected_tfs = key_tfs;
  std::erase_if(affected_tfs, [&](const std::string& tf) {
    const int row = tf_rows.find(tf);
    return row < 0 || classes[row] != Confounding::ambiguous;
  });
  const auto tf_count = static_cast<double>(tfs.size());
  return Conclusion{
      "confounding",
      !affected_tfs.empty() ||
          static_cast<double>(count) >= min_confounded_warning_fraction * tf_count,
      fmt::format("{} of the {} cannot be told apart from others", group_thousands(count),
                  format_quantity(tf_count, "TF")),
      fmt::format("Their targets overlap, or their activities correlate, so much that what is "
                  "credited to one may belong to a partner. The column `confounded_with` of "
                  "regulators.tsv names the partners.{}",
                  affected_tfs.empty() ? ""
                                       : fmt::format(" Of the leading TFs, this affects {}.",
                                                     join_with_and(affected_tfs)))};
}

std::optional<Conclusion> assess_convergence(const Result& result) {
  if (result.record.number("convergence/converged") != 0) return std::nullopt;
  return Conclusion{"convergence", true, "The fit did not converge",
                    "It stopped at its iteration limit, so a longer run may give another result."};
}

}  // namespace

std::vector<Conclusion> get_conclusions(const Result& result) {
  std::vector<Conclusion> conclusions;
  const std::optional<Conclusion> key_tfs = find_key_tfs(result);
  for (const auto& conclusion :
       {key_tfs, assess_prior(result), assess_confounding(result, key_tfs ? key_tfs->tfs : Names()),
        assess_convergence(result)}) {
    if (conclusion) conclusions.push_back(*conclusion);
  }
  return conclusions;
}

}  // namespace regwire::reporting
