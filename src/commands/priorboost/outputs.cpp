#include "commands/priorboost/outputs.hpp"

#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "commands/common/fit.hpp"

namespace regwire {
namespace {

const EnumNames<PriorBoostOutcome> outcome_names{{PriorBoostOutcome::helps, "helps"},
                                                 {PriorBoostOutcome::hurts, "hurts"},
                                                 {PriorBoostOutcome::inconclusive, "cannot tell"}};

std::string format_gain(const PriorboostResult& comparison) {
  const BoostEstimate& gain = std::get<PriorGains>(comparison.evidence).all_genes;
  return fmt::format(
      "Beyond shuffled copies of itself, the prior explains {:.0f}% as much expression as GENIE3's "
      "best edges do (95% interval {:.0f}% to {:.0f}%).",
      100 * gain.value, 100 * gain.low, 100 * gain.high);
}

std::string format_reason(const PriorboostResult& comparison) {
  const bool is_network_better = comparison.score.score.value > 0;
  const char* better_side = is_network_better ? "network" : "baseline";
  const char* worse_side = is_network_better ? "baseline" : "network";
  switch (comparison.verdict.reason) {
    using enum PriorBoostReason;
    case useful_gain: return format_gain(comparison);
    case negligible_gain:
      return format_gain(comparison) + " That is negligible, so expression alone will do better.";
    case borderline_gain:
      return format_gain(comparison) + " At that level NetREX and GENIE3 perform about equally.";
    case imprecise_gain:
      return format_gain(comparison) + " A narrower interval requires more edges or samples.";
    case undefined_gain:
      return "Shuffled copies cannot test this prior: its TFs have too few targets or identical "
             "ones, or GENIE3 finds no structure in these samples.";
    case redundant_gain:
      return "The prior's targets are co-expressed only where they have identical TFs, as an "
             "operon "
             "behind a false motif hit is. Counting such genes once, it fits no better than "
             "shuffled copies of itself.";
    case possibly_redundant_gain:
      return "The prior's targets are co-expressed, but mainly where they have identical TFs, and "
             "an operon behind a false motif hit would look the same.";
    case incomparable_networks:
      return "At no cut-off do the networks share over half of their genes and of their TFs, so "
             "the "
             "score measures only which covers more of the expression. For a verdict, pass the "
             "prior itself, without a baseline.";
    case equal_misfit: return "The two networks fit the expression equally well.";
    case conflicting_mrna_link:
      return fmt::format(
          "The {} fits better, but only in the {} do targets correlate with their own TF's mRNA, "
          "and even a random prior gives a network that fits well. For a verdict, pass the prior "
          "itself, without a baseline.",
          better_side, worse_side);
    case lower_misfit:
      return fmt::format("The {} fits the expression better than the {}.", better_side, worse_side);
  }
  std::unreachable();
}

std::string format_cutoffs(const std::vector<MisfitCutoff>& cutoffs) {
  std::string text =
      fmt::format("{:>8}{:>14}{:>14}  shared genes, TFs", "edges", "network", "baseline");
  for (const MisfitCutoff& cutoff : cutoffs) {
    text += fmt::format("\n{:>8}{:>14.4f}{:>14.4f}  {:.0f}%, {:.0f}%{}", cutoff.edge_count,
                        cutoff.network, cutoff.baseline, 100 * cutoff.gene_overlap,
                        100 * cutoff.tf_overlap, cutoff.is_comparable() ? "" : " (not comparable)");
  }
  return text;
}

void add_cutoffs(const std::vector<MisfitCutoff>& cutoffs, Result& result) {
  std::vector<std::int64_t> edge_counts;
  std::vector<double> network;
  std::vector<double> baseline;
  Names comparable;
  for (const MisfitCutoff& cutoff : cutoffs) {
    edge_counts.push_back(cutoff.edge_count);
    network.push_back(cutoff.network);
    baseline.push_back(cutoff.baseline);
    comparable.emplace_back(cutoff.is_comparable() ? "yes" : "no");
  }
  result.record.set("cutoffs/edges", std::vector<double>(edge_counts.begin(), edge_counts.end()));
  result.record.set("cutoffs/network", network);
  result.record.set("cutoffs/baseline", baseline);
  result.record.set("cutoffs/comparable", comparable);
  Table& table = result.tables["misfit"];
  table.add("edges", std::move(edge_counts)).add("network", std::move(network));
  table.add("baseline", std::move(baseline)).add("comparable", comparable);
}

void record_gain(Record& record, const std::string& name, const BoostEstimate& gain) {
  if (!std::isfinite(gain.high)) return;
  record.set(name + "/value", gain.value);
  record.set(name + "/low", gain.low);
  record.set(name + "/high", gain.high);
}

void add_evidence(const PriorGains& gains, Result& result) {
  result.summary +=
      "\nThe network is NetREX's and the baseline GENIE3's. Both were fitted to these samples, so "
      "the verdict is based on shuffled priors and not on the score.";
  record_gain(result.record, "gain", gains.all_genes);
  record_gain(result.record, "distinct_gain", gains.distinct_genes);
  result.record.set("mrna_link/prior", gains.mrna_link);
}

void add_evidence(const MrnaLinks& links, Result& result) {
  result.record.set("mrna_link/network", links.network);
  result.record.set("mrna_link/baseline", links.baseline);
}

}  // namespace

void add_priorboost_outputs(const Dataset& data, const PriorboostResult& comparison,
                            MisfitKind misfit, Result& result) {
  record_reduction(comparison.reduction, data, result);
  result.add_diagnostics(comparison.diagnostics);
  const auto& [score, cutoffs] = comparison.score;
  const std::string& outcome = outcome_names.get_name(comparison.verdict.outcome);
  const std::string reason = format_reason(comparison);
  Record& record = result.record;
  record.set("score", score.value);
  record.set("low", score.low);
  record.set("high", score.high);
  record.set("verdict", outcome);
  record.set("reason", reason);
  record.set("misfit", misfit_names.get_name(misfit));
  add_cutoffs(cutoffs, result);
  result.summary = fmt::format(
      "Verdict: {}. {}\nPriorBoost score: {:.6f} (95% interval {:.6f} to {:.6f}), from the {} "
      "misfits:\n{}",
      outcome, reason, score.value, score.low, score.high, misfit_names.get_name(misfit),
      format_cutoffs(cutoffs));
  std::visit([&](const auto& evidence) { add_evidence(evidence, result); }, comparison.evidence);
}

}  // namespace regwire
