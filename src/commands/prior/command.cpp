#include "commands/prior/command.hpp"

#include <algorithm>
#include <filesystem>

#include <fmt/format.h>

#include "commands/prior/tables.hpp"
#include "core/indices.hpp"
#include "io/file_content.hpp"
#include "io/name_matching.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

const EnumNames<PromoterWindows> window_names{{PromoterWindows::compact, "compact"},
                                              {PromoterWindows::mammalian, "mammalian"},
                                              {PromoterWindows::bacterial, "bacterial"}};

void validate_prior_request(const PriorRequest& request) {
  const bool has_motifs = !request.motifs.empty();
  if (!has_motifs && !request.peaks.is_set())
    throw UsageError("set `motifs` and `genome`, or `peaks` to ChIP peaks that name their TFs");
  if (has_motifs && !request.genome.is_set()) throw UsageError("`motifs` requires `genome`");
  if (request.links.is_set() && request.peaks.is_set())
    throw UsageError("`links` has its own peaks, so `peaks` must be unset");
  if (!has_motifs && (request.motif_map.is_set() || request.skip_masked))
    throw UsageError("`motif_map` and `skip_masked` require `motifs`");
}

/// Records a file input, and returns its path.
const std::string& log_file_input(const std::string& option, const TableInput& input,
                                  Diagnostics& diagnostics, const RunContext& run) {
  if (input.data)
    throw UsageError(fmt::format("`{}` must be the path of a file, not a table", option));
  std::error_code ignored;
  const bool is_file = std::filesystem::is_regular_file(input.path, ignored);
  diagnostics.log_input(option, input.path,
                        {.checksum = is_file ? compute_file_checksum({input.path}, run) : ""});
  return input.path;
}

/// The inputs that both kinds of prior share.
struct PriorInputs {
  Annotation annotation;
  Aliases aliases;
  PromoterWindows windows;
  std::vector<Peak> peaks;
};

void add_prior_outputs(const PriorEdges& prior, const GeneNames& genes, int target_count,
                       Diagnostics& diagnostics, Result& result) {
  if (prior.edges.empty())
    throw InputError("no TF has a site or a peak within reach of an annotated gene");
  Names unknown_tfs = prior.tfs;
  std::erase_if(unknown_tfs, [&](const std::string& tf) { return genes.find(tf) >= 0; });
  if (!unknown_tfs.empty()) {
    (2 * unknown_tfs.size() > prior.tfs.size() ? diagnostics.warnings : diagnostics.notes)
        .push_back(fmt::format(
            "{} of {} TFs are not annotated genes ({}); `motif_map` or `aliases` can name them",
            unknown_tfs.size(), prior.tfs.size(), format_examples(unknown_tfs)));
  }
  diagnostics.notes.push_back(fmt::format("genes are named by the attribute {}, such as {}",
                                          genes.attribute(), format_examples(genes.names())));
  result.tables["edges"] = make_prior_edge_table(prior, genes.names());
  result.record.set("settings/gene_attribute", genes.attribute());
  result.record.set("settings/targets_per_tf", target_count);
  result.record.set("sizes/genes", std::ssize(genes.names()));
  result.record.set("sizes/tfs", std::ssize(prior.tfs));
  result.record.set("sizes/edges", std::ssize(prior.edges));
  result.summary = fmt::format("The prior has {} edges from {} TFs, with up to {} targets each.",
                               prior.edges.size(), prior.tfs.size(), target_count);
}

void build_motif_prior(const PriorRequest& request, const PriorInputs& inputs,
                       Diagnostics& diagnostics, Result& result, const RunContext& run) {
  std::vector<MotifRecord> records;
  for (std::size_t index = 0; index < request.motifs.size(); ++index) {
    const std::string option = index == 0 ? "motifs" : fmt::format("motifs_{}", index + 1);
    records.append_range(
        read_motifs(log_file_input(option, request.motifs[index], diagnostics, run)));
  }
  const std::vector<Names> labels = label_motifs(records, request.motif_map, diagnostics);
  Names all_labels;
  for (const Names& motif_labels : labels) all_labels.append_range(motif_labels);
  const GeneNames genes =
      choose_gene_names(inputs.annotation, request.gene_attribute, all_labels, inputs.aliases);

  std::vector<MotifRecord> motifs;
  std::vector<Names> motif_tfs;
  for (std::size_t index = 0; index < records.size(); ++index) {
    Names tfs;
    for (const std::string& label : labels[index]) {
      // The TFs of a motif map are names, not labels to be parsed.
      tfs.append_range(request.motif_map.is_set() && genes.find(label) < 0
                           ? Names{label}
                           : genes.resolve_tfs(label));
    }
    if (tfs.empty()) {
      diagnostics.dropped.push_back({"motif", records[index].id, "", "has no TF"});
      continue;
    }
    motifs.push_back(std::move(records[index]));
    motif_tfs.push_back(sort_unique_names(std::move(tfs)));
  }

  const Index gene_count = std::ssize(genes.names());
  const Chromosomes chromosomes = group_by_chromosome(inputs.annotation, genes, inputs.windows);
  log_file_input("genome", request.genome, diagnostics, run);
  const SearchSpace space = extract_search_space(
      request, inputs.annotation, chromosomes.names,
      list_search_ranges(request, inputs.peaks, chromosomes, genes, diagnostics), gene_count,
      diagnostics, run);
  const int target_count =
      request.targets_per_tf.value_or(choose_target_count(inputs.windows, gene_count));
  const PriorEdges prior = compute_motif_edges(motifs, motif_tfs, space, target_count, run);
  add_prior_outputs(prior, genes, target_count, diagnostics, result);
  result.tables["sites"] = make_site_table(prior, genes.names(), motifs, space, chromosomes.names);
  result.tables["motifs"] = make_motif_table(prior, motifs);
  result.record.set("sizes/motifs", std::ssize(motifs));
  result.record.set("background_gc", space.sequence.compute_gc_fraction());
}

void build_chip_prior(const PriorRequest& request, PriorInputs& inputs, Diagnostics& diagnostics,
                      Result& result) {
  constexpr Index max_label_count = 2000;
  const std::string file_label = std::filesystem::path(request.peaks.path).stem().string();
  Names labels{file_label};
  for (const int peak : make_spaced_indices(std::ssize(inputs.peaks), max_label_count))
    labels.push_back(inputs.peaks[peak].name);
  const GeneNames genes = choose_gene_names(inputs.annotation, request.gene_attribute,
                                            sort_unique_names(labels), inputs.aliases);
  const auto names_gene = [&](const std::string& label) {
    return std::ranges::any_of(genes.resolve_tfs(label),
                               [&](const std::string& tf) { return genes.find(tf) >= 0; });
  };
  if (std::ranges::none_of(labels, names_gene)) {
    throw InputError(
        fmt::format("{}: neither the file's name nor its fourth column ({}) names an annotated "
                    "gene, so the peaks have no TF; name it there, or set `motifs`",
                    request.peaks.path, format_examples(sort_unique_names(labels))));
  }
  if (std::none_of(labels.begin() + 1, labels.end(), names_gene)) {
    for (Peak& peak : inputs.peaks) peak.name = file_label;
  }
  const Chromosomes chromosomes = group_by_chromosome(inputs.annotation, genes, inputs.windows);
  const int target_count = request.targets_per_tf.value_or(
      choose_target_count(inputs.windows, std::ssize(genes.names())));
  const std::vector<int> indices =
      match_peak_chromosomes(inputs.peaks, chromosomes.names, request.peaks.path, diagnostics);
  add_prior_outputs(compute_chip_edges(inputs.peaks, indices, chromosomes, genes, target_count),
                    genes, target_count, diagnostics, result);
  if (request.genome.is_set())
    diagnostics.notes.emplace_back("without `motifs`, `genome` is not read");
}

Result run_prior(const PriorRequest& request, const RunContext& run) {
  validate_prior_request(request);
  Diagnostics diagnostics;
  PriorInputs inputs{
      read_annotation(log_file_input("annotation", request.annotation, diagnostics, run), run),
      Aliases(request.aliases, diagnostics),
      {},
      {}};
  inputs.windows = request.windows ? *request.windows : detect_promoter_windows(inputs.annotation);
  diagnostics.notes.push_back(
      fmt::format("`windows` is {}", window_names.get_name(inputs.windows)));
  if (request.peaks.is_set())
    inputs.peaks = read_peaks(log_file_input("peaks", request.peaks, diagnostics, run), run);

  Result result;
  result.record.set("settings/windows", window_names.get_name(inputs.windows));
  request.motifs.empty() ? build_chip_prior(request, inputs, diagnostics, result)
                         : build_motif_prior(request, inputs, diagnostics, result, run);
  result.add_diagnostics(diagnostics);
  return result;
}

}  // namespace

void describe_options(PriorRequest& request, OptionList& options) {
  options.begin_section("Inputs");
  options.add("genome", request.genome, "The genome as FASTA; may be gzipped");
  options.add("annotation", request.annotation, "Its genes as GFF3, GTF or BED").set_required();
  options.add("motifs", request.motifs,
              "Motifs as MEME, JASPAR, TRANSFAC, HOMER or CIS-BP; may be repeated");
  options.add("motif_map", request.motif_map,
              "A table of motifs and their TFs (default: the motifs' names)");
  options.add("peaks", request.peaks,
              "The regions to search, as BED, narrowPeak or 10x; without motifs, ChIP peaks that "
              "name their TFs");
  options.add(
      "links", request.links,
      "A table of peaks and their genes, with an optional score, in place of windows and peaks");
  options.add(
      "aliases", request.aliases,
      "A table of names and their replacements, such as a relative's TFs and their orthologues");

  options.begin_section("Method");
  options.add_choice("windows", request.windows, window_names,
                     "Where sites count for a gene (default: detected from the annotation)");
  options
      .add("targets_per_tf", request.targets_per_tf,
           "The number of targets of each TF (default: 2.5% to 12.5% of the genes, by windows)")
      .set_min(1);
  options.add(
      "gene_attribute", request.gene_attribute,
      "The attribute that names the genes (default: the one under which most TFs are genes)");
  options.add("skip_masked", request.skip_masked, "Ignore soft-masked (lower-case) bases");
}

Result build_prior(PriorRequest request, const RunContext& run) {
  return run_request("prior", request, run, run_prior);
}

Command make_prior_command() {
  return make_command(
      {.name = "prior",
       .purpose = "Build a prior network from a genome and motifs, or from ChIP peaks",
       .example = "regwire prior --genome genome.fa.gz --annotation genes.gff3 --motifs "
                  "motifs.meme -o prior",
       .output = OutputKind::directory,
       .main_files = {"edges.tsv", "sites.tsv", "motifs.tsv"}},
      &build_prior);
}

}  // namespace regwire
