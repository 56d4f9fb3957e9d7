#include "report/command_methods.hpp"

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "report/result_access.hpp"
#include "report/text_format.hpp"

namespace regwire::reporting {
namespace {

std::string describe_program(const Result& result) {
  return fmt::format("regwire {} (command {})", result.make_full_record().text("version"),
                     result.command);
}

void describe_input_sizes(const Result& result, bool has_prior, MethodsParagraph& paragraph) {
  const Record& record = result.record;
  if (!(record.number("sizes/genes") > 0)) return;
  std::string prior_clause;
  if (has_prior && record.number("sizes/prior_edges") > 0) {
    prior_clause = fmt::format(", and the prior network {} from {}",
                               format_quantity(record.number("sizes/prior_edges"), "edge"),
                               format_quantity(record.number("sizes/tfs"), "TF"));
  }
  paragraph.add_sentence(
      "The data held {} in {}{}.", format_quantity(record.number("sizes/genes"), "gene"),
      format_quantity(record.number("sizes/samples"), get_sample_noun(result)), prior_clause);
}

void describe_data(const Result& result, MethodsParagraph& paragraph, bool has_prior = true) {
  describe_input_sizes(result, has_prior, paragraph);
  if (const std::size_t count = result.record.names("settings/prior").size(); count > 1) {
    paragraph.add_sentence("The prior combined {} networks.", count);
  }
  const std::string transform = get_text_setting(result, "transform");
  if (transform == "counts") {
    paragraph.add_sentence("Counts were normalised for sequencing depth and log-transformed.");
  } else if (transform == "log") {
    paragraph.add_sentence("Values were log-transformed.");
  }
  if (has_setting(result, "batch")) paragraph.add_sentence("Batch effects were removed.");
  if (has_setting(result, "by")) {
    paragraph.add_sentence("The {}s of each level of \"{}\" were fitted separately.",
                           get_sample_noun(result), get_text_setting(result, "by"));
  }
  if (result.record.find("reduction/variance_kept") != nullptr) {
    paragraph.add_sentence(
        "The fit used {} of the cells.",
        format_quantity(get_number_setting(result, "components"), "principal component"));
  }
}

void describe_screen(const Result& result, MethodsParagraph& paragraph) {
  if (result.record.text("activity/screen") != "yes") return;
  paragraph.add_sentence(
      "The samples were treated as a perturbation screen, so that responses which many of them "
      "share were damped.");
}

/// Returns a noun phrase for the activity method whose option value is `method`.
std::string describe_activity_method(const std::string& method, const Result& result,
                                     MethodsParagraph& paragraph) {
  if (method == "adaptive") {
    return fmt::format(
        "a ridge regression of each {} on the network, in which noisy genes are scaled down",
        get_sample_noun(result));
  }
  static const std::map<std::string, std::pair<std::string_view, Paper>> published_methods{
      {"ulm", {"a univariate linear model", papers::decoupler}},
      {"mlm", {"a multivariate linear model", papers::decoupler}},
      {"aucell", {"AUCell", papers::scenic}},
      {"nca", {"network component analysis", papers::nca}},
      {"fastnca", {"FastNCA", papers::fastnca}},
      {"robnca", {"ROBNCA", papers::robnca}},
      {"isnca", {"iterative sub-network component analysis", papers::isnca}}};
  if (const auto found = published_methods.find(method); found != published_methods.end()) {
    const auto& [name, paper] = found->second;
    return fmt::format("{} {}", name, paragraph.cite_papers({paper}));
  }
  static const std::map<std::string, std::string_view> nca_variants{
      {"gnca", "gNCA"},   {"gncar", "gNCAr"},   {"ncar", "NCAr"},
      {"ninca", "NINCA"}, {"posnca", "PosNCA"}, {"nnnca", "nnNCA"}};
  if (const auto found = nca_variants.find(method); found != nca_variants.end()) {
    return fmt::format("{}, a variant of network component analysis {}", found->second,
                       paragraph.cite_papers({papers::nca, papers::nca_review}));
  }
  return method;
}

void describe_tf_roles(const Result& result, MethodsParagraph& paragraph) {
  if (!has_setting(result, "tf_roles")) return;
  paragraph.add_sentence("Known activators and repressors fixed the signs of their activities.");
}

void describe_sample_tests(const Result& result, MethodsParagraph& paragraph) {
  if (find_matrix(result, "adjusted_p_values") == nullptr) return;
  std::string test = "the t-statistics of the regression";
  if (get_text_setting(result, "method") == "adaptive") {
    test = fmt::format(
        "a competitive test {} of each TF's prior targets against other genes of similar "
        "expression level",
        paragraph.cite_papers({papers::camera}));
  }
  paragraph.add_sentence("P-values came from {}, and were adjusted within each {} {}.", test,
                         get_sample_noun(result),
                         paragraph.cite_papers({papers::benjamini_hochberg}));
}

void describe_regulon_tests(const Result& result, MethodsParagraph& paragraph) {
  // Version 0.1.0 had neither the mixture nor the test.
  if (result.record.find("sizes/coherent_regulons") == nullptr) return;
  paragraph.add_sentence(
      "Each prior edge was also ranked among its TF's other pairs, the ranks were fitted by a "
      "beta-uniform mixture for each TF {}, and the two log-odds were averaged. A regulon's "
      "p-value "
      "combines the ranks of its edges by Stouffer's method, and was adjusted for multiple testing "
      "{}.",
      paragraph.cite_papers({papers::beta_uniform_mixture}),
      paragraph.cite_papers({papers::benjamini_hochberg}));
  if (result.record.text("prior_verdict") == "unsupported") {
    paragraph.add_sentence(
        "Since the data did not support the prior, pairs were ranked by the TF's mRNA.");
  }
}

void describe_contrasts(const Result& result, MethodsParagraph& paragraph) {
  const std::string kind = result.record.text("comparison/kind");
  const std::string column = get_text_setting(result, "column");
  std::string design;
  if (kind == "trend") {
    design = fmt::format("fitted by a natural cubic spline of the rank of \"{}\"",
                         get_text_setting(result, "trend"));
  } else if (kind == "rest") {
    design = fmt::format("compared between each level of \"{}\" and all others", column);
  } else {
    design = fmt::format("compared between the levels of \"{}\", with \"{}\" as the reference",
                         column, get_text_setting(result, "reference"));
  }
  if (has_setting(result, "by")) {
    design += fmt::format(", within each level of \"{}\"", get_text_setting(result, "by"));
  }
  paragraph.add_sentence("Transcription factor (TF) activities were {}, using {}.", design,
                         describe_program(result));
}

void describe_tf_tests(const Result& result, MethodsParagraph& paragraph) {
  const std::string kind = result.record.text("comparison/kind");
  const std::string citation = paragraph.cite_papers({papers::limma});
  if (kind.empty()) {  // Version 0.1.0 had no competitive test.
    paragraph.add_sentence("Differences were tested by moderated t-tests {}.", citation);
    return;
  }
  paragraph.add_sentence(
      "A competitive test {} on the normal scores of moderated statistics {} asked whether a TF's "
      "targets changed more than other genes of similar expression level.",
      paragraph.cite_papers({papers::camera}), citation);
  if (result.record.number("comparison/has_replicates") == 0) {
    paragraph.add_sentence("Cells were not treated as replicates, so this was the only test.");
  } else {
    paragraph.add_sentence(
        "A moderated {} asked whether its activity changed more than the replicates vary, and the "
        "larger of the two p-values was taken.",
        kind == "trend" ? "F-test" : "t-test with a variance for each group");
  }
  if (get_number_setting(result, "min_targets") > 1) {
    paragraph.add_sentence("TFs with fewer than {} were not tested.",
                           format_quantity(get_number_setting(result, "min_targets"), "target"));
  }
}

}  // namespace

void write_infer_methods(const Result& result, MethodsParagraph& paragraph) {
  paragraph.add_sentence("A regulatory network was inferred with {}.", describe_program(result));
  describe_data(result, paragraph);
  paragraph.add_sentence(
      "Each pair of a transcription factor (TF) and a gene was scored by the prior edges of "
      "co-expressed genes, and by the gene's similarity to the TF's other targets, to its mRNA, "
      "and to its activity under the NetREX model {} fitted on other genes. The scores were "
      "calibrated into probabilities with the prior as noisy labels, assuming that its errors are "
      "unrelated to expression.",
      paragraph.cite_papers({papers::netrex}));
  describe_regulon_tests(result, paragraph);
  if (has_setting(result, "targets_per_tf")) {
    paragraph.add_sentence("The best {} of each TF were listed.",
                           format_quantity(get_number_setting(result, "targets_per_tf"), "pair"));
  } else if (has_setting(result, "max_edges")) {
    paragraph.add_sentence("The {} were listed.",
                           format_quantity(get_number_setting(result, "max_edges"), "best pair"));
  } else {
    paragraph.add_sentence("Edges were selected at an expected false-discovery rate of {:g}%.",
                           100 * get_number_setting(result, "fdr"));
  }
  paragraph.add_sentence(
      "TF activities were estimated by {} and edges are weighted by their probabilities.",
      describe_activity_method("adaptive", result, paragraph));
  describe_screen(result, paragraph);
  describe_tf_roles(result, paragraph);
}

void write_netrex_methods(const Result& result, MethodsParagraph& paragraph) {
  paragraph.add_sentence(
      "The prior network was rewired by the NetREX model {}, as implemented in {}.",
      paragraph.cite_papers({papers::netrex}), describe_program(result));
  describe_data(result, paragraph);
  if (has_setting(result, "solver")) {
    paragraph.add_sentence("The model was fitted by {}.",
                           get_text_setting(result, "solver") == "palm"
                               ? "proximal alternating linearised minimisation"
                               : "exact block updates");
  }
  Names kept_percentages;
  for (const double fraction : result.record.numbers("settings/keep")) {
    kept_percentages.push_back(format_fraction(fraction));
  }
  Names size_ratios;
  for (const double ratio : result.record.numbers("settings/total")) {
    size_ratios.push_back(fmt::format("{:g}", ratio));
  }
  if (!kept_percentages.empty() && !size_ratios.empty()) {
    paragraph.add_sentence(
        "Fits kept {} of the prior's edges, and held {} times as many edges as the prior.",
        join_with_and(kept_percentages), join_with_and(size_ratios));
  }
  const double edge_penalty = get_number_setting(result, "edge_price");
  const double change_penalty = get_number_setting(result, "change_price");
  if (std::isfinite(edge_penalty + change_penalty)) {
    paragraph.add_sentence("The {} penalty had η = {:g} and λ = {:g}.",
                           get_text_setting(result, "penalty"), edge_penalty, change_penalty);
  }
  if (has_setting(result, "bootstraps")) {
    paragraph.add_sentence(
        "The edge ranks of {} per setting were merged into a consensus.",
        format_quantity(get_number_setting(result, "bootstraps"), "bootstrap resample"));
  }
}

void write_activity_methods(const Result& result, MethodsParagraph& paragraph) {
  const std::string method = get_text_setting(result, "method");
  paragraph.add_sentence(
      "Transcription factor (TF) activities were estimated on a fixed network by {}, with {}.",
      describe_activity_method(method, result, paragraph), describe_program(result));
  if (method == "isnca") {
    paragraph.add_sentence(
        "Each sub-network was fitted by {}.",
        describe_activity_method(get_text_setting(result, "solver"), result, paragraph));
  }
  if (method == "adaptive" && has_setting(result, "reweighting")) {
    paragraph.add_sentence("Edges were reweighted by their agreement with the data in {}.",
                           format_quantity(get_number_setting(result, "reweighting"), "round"));
  }
  describe_screen(result, paragraph);
  describe_tf_roles(result, paragraph);
  describe_sample_tests(result, paragraph);
  describe_data(result, paragraph);
}

void write_compare_methods(const Result& result, MethodsParagraph& paragraph) {
  describe_contrasts(result, paragraph);
  describe_tf_tests(result, paragraph);
  if (has_setting(result, "donor")) {
    paragraph.add_sentence(
        "The {}s of each level of \"{}\" were averaged, and served as one replicate per group.",
        get_sample_noun(result), get_text_setting(result, "donor"));
  }
  if (has_setting(result, "pair")) {
    paragraph.add_sentence("Replicates were paired by \"{}\".", get_text_setting(result, "pair"));
  }
  if (has_setting(result, "covariates")) {
    paragraph.add_sentence("The model adjusted for {}.",
                           join_with_and(result.record.names("settings/covariates")));
  }
  if (find_table(result, "markers") != nullptr) {
    paragraph.add_sentence(
        "Marker TFs were ranked by the sum of the z-scores of their targets and of their own "
        "mRNA.");
  }
  if (find_table(result, "edge_differences") != nullptr &&
      result.record.number("comparison/has_replicates") != 0) {
    paragraph.add_sentence(
        "Differences in a target's slope on a TF's activity were tested by a score test with a "
        "sandwich variance.");
  }
  paragraph.add_sentence("P-values were adjusted for multiple testing {}.",
                         paragraph.cite_papers({papers::benjamini_hochberg}));
}

void write_perturb_methods(const Result& result, MethodsParagraph& paragraph) {
  paragraph.add_sentence(
      "The effects of transcription factor (TF) perturbations were predicted with {}, by a ridge "
      "regression of each gene on the TF activities, weighted by the edge probabilities.",
      describe_program(result));
  if (find_table(result, "screen") == nullptr) return;
  paragraph.add_sentence(
      "Perturbations were ranked by how much of the squared distance from \"{}\" to \"{}\" their "
      "predicted change removes, and p-values were adjusted for multiple testing {}.",
      get_text_setting(result, "from"), get_text_setting(result, "to"),
      paragraph.cite_papers({papers::benjamini_hochberg}));
}

void write_prior_methods(const Result& result, MethodsParagraph& paragraph) {
  paragraph.add_sentence("A prior network was built with {}.", describe_program(result));
  if (find_table(result, "motifs") != nullptr) {
    paragraph.add_sentence(
        "For each motif, the likelihood ratios of all sites on both strands of a gene's {} were "
        "summed with weights, and the genes were ranked by the z-score of this affinity, given "
        "their GC content and length.",
        has_setting(result, "peaks") || has_setting(result, "links") ? "peaks"
                                                                     : "regulatory region");
  } else {
    paragraph.add_sentence(
        "The genes were ranked by the binding peaks that were assigned to them.");
  }
  paragraph.add_sentence("Each transcription factor was given up to {}.",
                         format_quantity(get_number_setting(result, "targets_per_tf"), "target"));
}

void write_priorboost_methods(const Result& result, MethodsParagraph& paragraph) {
  const bool compares_networks = has_setting(result, "baseline");
  const std::string citation = paragraph.cite_papers({papers::netrex});
  if (compares_networks) {
    paragraph.add_sentence("Two ranked networks were compared by the PriorBoost score {}, with {}.",
                           citation, describe_program(result));
  } else {
    paragraph.add_sentence(
        "The prior network was assessed by the PriorBoost score {}, with {}: a NetREX network that "
        "used the prior was compared with a GENIE3 network {} that did not.",
        citation, describe_program(result), paragraph.cite_papers({papers::genie3}));
  }
  describe_data(result, paragraph, !compares_networks);
  paragraph.add_sentence(
      "The score is the mean difference in the {} misfit of network component analysis {} at equal "
      "numbers of edges.",
      get_text_setting(result, "misfit"), paragraph.cite_papers({papers::nca}));
  if (!compares_networks) {
    paragraph.add_sentence("The verdict rests on a comparison with shuffled priors.");
  }
}

void write_evaluate_methods(const Result& result, MethodsParagraph& paragraph) {
  paragraph.add_sentence("Predictions were scored with {}.", describe_program(result));
  if (find_table(result, "curve") != nullptr) {
    paragraph.add_sentence(
        "The areas under the precision-recall (AUPR) and ROC (AUROC) curves were computed against "
        "the gold standard, with tied edges taken as blocks and unlisted pairs as one last block.");
  }
  if (result.record.find("ppi/score") != nullptr || result.record.find("go/score") != nullptr) {
    paragraph.add_sentence(
        "The enrichment of co-regulated gene pairs was tested by the hypergeometric distribution "
        "{}.",
        paragraph.cite_papers({papers::netrex}));
  }
}

}  // namespace regwire::reporting
