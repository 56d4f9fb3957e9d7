#include "commands/infer/summary.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "core/enum_names.hpp"

namespace regwire {
namespace {

const EnumNames<PriorVerdict> prior_verdict_names{
    {PriorVerdict::supported, "supported"},
    {PriorVerdict::unsupported, "unsupported"},
    {PriorVerdict::explained_by_runs, "unsupported"},
    {PriorVerdict::too_few_samples, "too few samples"},
    {PriorVerdict::not_independent, "not independent"}};

/// For the adjusted p-values of the regulons.
constexpr double regulon_significance_level = 0.05;

Index count_coherent_regulons(const InferredNetwork& network) {
  return std::ranges::count_if(network.tf_adjusted_p_values,
                               [](double value) { return value < regulon_significance_level; });
}

std::vector<double> to_vector(const InferredNetwork::Histogram& counts) {
  return {counts.begin(), counts.end()};
}

Index count_retained_edges(const Dataset& data, const InferredNetwork& network) {
  return data.pattern.nonZeros() - std::ssize(network.removed);
}

void record_statistics(const Dataset& data, const InferredNetwork& network, Record& record) {
  record.set("prior_support", network.prior_support);
  record.set("prior_verdict", prior_verdict_names.get_name(network.verdict));
  Names names;
  std::vector<double> support;
  Names ignored;
  for (std::size_t source = 0; source < data.priors.size(); ++source) {
    names.push_back(data.priors[source].name);
    support.push_back(network.sources[source].support);
    if (!network.sources[source].is_used) ignored.push_back(data.priors[source].name);
  }
  record.set("priors/names", names);
  record.set("priors/support", support);
  record.set("priors/ignored", ignored);
  const Index retained_count = count_retained_edges(data, network);
  record.set("sizes/edges", std::ssize(network.edges));
  record.set("sizes/kept_edges", retained_count);
  record.set("sizes/added_edges", std::ssize(network.edges) - retained_count);
  record.set("sizes/removed_edges", std::ssize(network.removed));
  record.set("sizes/confident_edges", network.confident_count);
  record.set("sizes/coherent_regulons", count_coherent_regulons(network));
  record.set("sizes/twin_genes", network.merged_gene_count);
  record.set("probability_cutoff", network.probability_cutoff
                                       ? Record::Value(*network.probability_cutoff)
                                       : Record::Value());
  record.set("probability_histogram", to_vector(network.probability_histogram));
  record.set("prior_probability_histogram", to_vector(network.prior_probability_histogram));
  record.set("convergence/converged", network.converged);
}

void append_warnings(const Dataset& data, const InferredNetwork& network, Names& warnings) {
  constexpr Index recommended_sample_count = 20;
  const Index sample_count = std::ssize(data.samples);
  if (network.verdict == PriorVerdict::too_few_samples) {
    warnings.push_back(fmt::format(
        "Too few samples to infer a network: there are {}, and at least {} are required. No edge "
        "is confident, and the activities depend on the prior alone.",
        sample_count, infer_min_samples));
  } else if (network.verdict == PriorVerdict::unsupported) {
    warnings.push_back(fmt::format(
        "The data do not support the prior: its {} edges fit the expression no better than chance. "
        "The prior may not apply to these samples, the expression may be mislabelled or mostly "
        "noise, or there may be too few edges or samples. No edge is confident, and the activities "
        "are unreliable. `targets_per_tf` or `max_edges` lists pairs, ranked mainly by the TFs' "
        "mRNA.",
        data.pattern.nonZeros()));
  } else if (network.verdict == PriorVerdict::explained_by_runs) {
    warnings.emplace_back(
        "The data do not support the prior: it assigns TFs to runs of co-expressed genes, such as "
        "operons or isoforms, and different runs of one TF are no more alike than chance. No edge "
        "is confident, and the activities are unreliable.");
  } else if (sample_count < recommended_sample_count) {
    warnings.push_back(fmt::format(
        "With only {} samples, many real edges are undetectable; {} or more are recommended.",
        sample_count, recommended_sample_count));
  }
  for (std::size_t source = 0; source < data.priors.size(); ++source) {
    const std::string& name = data.priors[source].name;
    if (std::isnan(network.sources[source].support)) {
      warnings.push_back(fmt::format(
          "The prior {} was inferred from this expression, so the data are no independent test of "
          "it. {}",
          name,
          network.sources[source].is_used
              ? "No edge is confident; `targets_per_tf` or `max_edges` lists a ranking."
              : "It was not used as evidence."));
    } else if (!network.sources[source].is_used) {
      warnings.push_back(fmt::format(
          "The prior {} fits the expression no better than chance, so it was not used as evidence.",
          name));
    }
  }
  if (network.verdict == PriorVerdict::supported && !network.converged) {
    warnings.emplace_back("The model did not converge, so the probabilities are approximate.");
  }
}

std::string format_selection(const Dataset& data, const InferredNetwork& network,
                             const InferOptions& options) {
  const Index edge_count = std::ssize(network.edges);
  if (options.targets_per_tf) {
    return fmt::format(
        "Listed up to {} targets for each TF, {} pairs in all; {} of them pass an expected "
        "false-discovery rate of {:g}%.",
        *options.targets_per_tf, edge_count, network.evidence.terms.rows(), 100 * options.fdr);
  }
  if (options.max_edges) {
    return fmt::format(
        "Listed the best {} pairs; {} pass an expected false-discovery rate of {:g}%.", edge_count,
        network.confident_count, 100 * options.fdr);
  }
  const Index retained_count = count_retained_edges(data, network);
  return fmt::format(
      "Found {} edges at an expected false-discovery rate of {:g}%: {} kept from the prior and {} "
      "added.",
      edge_count, 100 * options.fdr, retained_count, edge_count - retained_count);
}

std::string format_coherent_regulons(const InferredNetwork& network) {
  return fmt::format(" {} of {} TFs have a coherent regulon (adjusted p < {:g}).",
                     count_coherent_regulons(network), network.tf_p_values.size(),
                     regulon_significance_level);
}

std::string format_prior_support(const Dataset& data, const InferredNetwork& network) {
  if (network.verdict == PriorVerdict::too_few_samples) {
    return "There are too few samples to test the prior.";
  }
  if (network.verdict == PriorVerdict::not_independent) {
    return "The prior was inferred from these samples, so they cannot test it.";
  }
  if (network.verdict != PriorVerdict::supported) {
    if (count_coherent_regulons(network) == 0) return "The data do not support the prior.";
    return "The data do not support the prior as a whole." + format_coherent_regulons(network);
  }
  std::string text = fmt::format("The data support about {:.0f}% of the prior's {} edges.",
                                 100 * network.prior_support, data.pattern.nonZeros());
  for (std::size_t source = 0; data.priors.size() > 1 && source < data.priors.size(); ++source) {
    if (std::isnan(network.sources[source].support)) continue;
    text += fmt::format(" Of {}: {:.0f}%.", data.priors[source].name,
                        100 * network.sources[source].support);
  }
  text += format_coherent_regulons(network);
  return text +
         " A probability says that the expression fits an edge, not that the TF binds there.";
}

}  // namespace

void add_infer_summary(const Dataset& data, const InferredNetwork& network,
                       const InferOptions& options, Result& result) {
  record_statistics(data, network, result.record);
  append_warnings(data, network, result.warnings);
  result.summary =
      format_selection(data, network, options) + " " + format_prior_support(data, network);
}

}  // namespace regwire
