#include "commands/prior/search_space.hpp"

#include <algorithm>
#include <map>
#include <span>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/genome/chromosome_names.hpp"
#include "io/genome/fasta.hpp"
#include "io/name_matching.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

/// The bases that a chromosome contributes, until every chromosome has been read.
struct ExtractedChromosome {
  struct Region {
    int start = 0;
    std::string bases;
    std::vector<int> boundaries;  ///< Offsets into `bases`.
  };
  std::string genome_name;  ///< Empty if no sequence matched.
  int name_distance = 0;
  std::vector<Region> regions;
  std::string mismatch;  ///< Evidence that the annotation is of another assembly, if any.
  Index start_codon_count = 0;
  Index valid_start_codon_count = 0;
};

/// Merges overlapping ranges into regions, in which the ends of every range are boundaries.
std::vector<ExtractedChromosome::Region> extract_regions(std::string_view sequence,
                                                         std::vector<WeightedRange> ranges) {
  // The best site of an edge is searched again within one segment.
  constexpr int max_segment_length = 250;
  const int length = static_cast<int>(sequence.size());
  std::erase_if(ranges, [&](const WeightedRange& range) {
    return range.start >= std::min(length, range.end);
  });
  std::ranges::sort(ranges, {}, &WeightedRange::start);
  std::vector<ExtractedChromosome::Region> regions;
  for (auto range = ranges.begin(); range != ranges.end();) {
    auto& [start, bases, boundaries] = regions.emplace_back(range->start);
    int end = start;
    std::vector<int> cuts;
    for (; range != ranges.end() && range->start <= end; ++range) {
      end = std::max(end, std::min(range->end, length));
      cuts.insert(cuts.end(), {range->start - start, std::min(range->end, length) - start});
    }
    std::ranges::sort(cuts);
    boundaries = {0};
    for (const int cut : cuts) {
      while (boundaries.back() < cut)
        boundaries.push_back(std::min(cut, boundaries.back() + max_segment_length));
    }
    bases = sequence.substr(start, end - start + max_motif_width - 1);
  }
  return regions;
}

bool is_start_codon(std::string_view sequence, const GenomicInterval& codon) {
  const std::string bases =
      to_lower_case(sequence.substr(std::min<std::size_t>(codon.start, sequence.size()), 3));
  return codon.is_reverse ? bases == "cat" || bases == "cac" || bases == "caa"
                          : bases == "atg" || bases == "gtg" || bases == "ttg";
}

/// What the annotation claims about one chromosome.
struct ChromosomeExtent {
  int last_gene_start = 0;
  std::optional<int> length;
  std::vector<GenomicInterval> start_codons;

  void check_sequence(std::string_view sequence, ExtractedChromosome& chromosome) const {
    if (last_gene_start >= std::ssize(sequence)) {
      chromosome.mismatch = fmt::format("has a gene at {}", last_gene_start + 1);
    } else if (length && *length != std::ssize(sequence)) {
      chromosome.mismatch = fmt::format("declares {}", *length);
    }
    if (!chromosome.mismatch.empty()) {
      chromosome.mismatch =
          fmt::format("{} has {} bases, but `annotation` {}", chromosome.genome_name,
                      sequence.size(), chromosome.mismatch);
    }
    chromosome.start_codon_count = std::ssize(start_codons);
    chromosome.valid_start_codon_count = std::ranges::count_if(
        start_codons, [&](const auto& codon) { return is_start_codon(sequence, codon); });
  }
};

std::map<std::string, ChromosomeExtent> list_extents(const Annotation& annotation) {
  std::map<std::string, ChromosomeExtent> extents;
  for (const AnnotatedGene& gene : annotation.genes) {
    int& start = extents[gene.interval.chromosome].last_gene_start;
    start = std::max(start, gene.interval.start);
  }
  for (const auto& [name, length] : annotation.chromosome_lengths) extents[name].length = length;
  for (const GenomicInterval& codon : annotation.start_codons)
    extents[codon.chromosome].start_codons.push_back(codon);
  return extents;
}

void validate_assembly(const std::vector<ExtractedChromosome>& extracted, const std::string& path) {
  // Over 80% of coding transcripts start with ATG, GTG or TTG, and 5% of random positions do.
  constexpr Index min_codon_count = 20;
  const auto throw_mismatch = [&](const std::string& evidence) {
    throw InputError(fmt::format(
        "{}: {}. The genome is truncated, or `annotation` is of another assembly", path, evidence));
  };
  Index codon_count = 0;
  Index valid_count = 0;
  for (const ExtractedChromosome& chromosome : extracted) {
    if (!chromosome.mismatch.empty()) throw_mismatch(chromosome.mismatch);
    codon_count += chromosome.start_codon_count;
    valid_count += chromosome.valid_start_codon_count;
  }
  if (codon_count >= min_codon_count && 2 * valid_count < codon_count) {
    throw_mismatch(fmt::format("only {} of {} coding sequences begin with a start codon",
                               valid_count, codon_count));
  }
}

std::vector<ExtractedChromosome> read_chromosomes(
    const PriorRequest& request, const Annotation& annotation, const Names& chromosomes,
    const std::vector<std::vector<WeightedRange>>& ranges, Diagnostics& diagnostics,
    const RunContext& run) {
  const std::string& path = request.genome.path;
  const ChromosomeMatcher matcher(chromosomes);
  const std::map<std::string, ChromosomeExtent> extents = list_extents(annotation);
  std::vector<ExtractedChromosome> extracted(chromosomes.size());
  Names genome_names;
  read_fasta(path, run, [&](const std::string& name, std::string_view sequence) {
    genome_names.push_back(name);
    const auto match = matcher.find(name);
    if (!match) return;
    ExtractedChromosome& chromosome = extracted[match->index];
    if (!chromosome.genome_name.empty() && match->distance == chromosome.name_distance) {
      throw InputError(fmt::format("{}: both {} and {} match the annotation's chromosome {}", path,
                                   chromosome.genome_name, name, chromosomes[match->index]));
    }
    if (!chromosome.genome_name.empty() && match->distance > chromosome.name_distance) return;
    chromosome = {name, match->distance, extract_regions(sequence, ranges[match->index])};
    extents.at(chromosomes[match->index]).check_sequence(sequence, chromosome);
  });

  Names unmatched;
  for (std::size_t index = 0; index < chromosomes.size(); ++index) {
    if (extracted[index].genome_name.empty()) unmatched.push_back(chromosomes[index]);
  }
  if (unmatched.size() == chromosomes.size()) {
    throw InputError(
        fmt::format("{}: none of its sequences ({}) is a chromosome of `annotation` ({})", path,
                    format_examples(genome_names), format_examples(chromosomes)));
  }
  validate_assembly(extracted, path);
  if (!unmatched.empty()) {
    diagnostics.warnings.push_back(fmt::format(
        "{}: {} of the {} annotated chromosomes are absent, so their genes have no edges: {}", path,
        unmatched.size(), chromosomes.size(), format_examples(unmatched)));
  }
  return extracted;
}

}  // namespace

SearchSpace extract_search_space(const PriorRequest& request, const Annotation& annotation,
                                 const Names& chromosomes,
                                 const std::vector<std::vector<WeightedRange>>& ranges,
                                 Index gene_count, Diagnostics& diagnostics,
                                 const RunContext& run) {
  std::vector<ExtractedChromosome> extracted =
      read_chromosomes(request, annotation, chromosomes, ranges, diagnostics, run);
  SearchSpace space;
  std::vector<Triplet> weights;
  Index base_count = 0;
  for (int chromosome = 0; chromosome < std::ssize(extracted); ++chromosome) {
    const Index first_segment = space.sequence.segment_count();
    for (auto& [start, bases, boundaries] : std::exchange(extracted[chromosome].regions, {})) {
      base_count += std::ssize(bases);
      if (base_count > max_searched_base_count) {
        throw InputError(
            fmt::format("the regions to search exceed the limit of {} bases; use fewer `peaks`",
                        max_searched_base_count));
      }
      if (request.skip_masked) std::ranges::replace_if(bases, is_lower, 'N');
      space.sequence.add_region(bases, boundaries);
      for (const int boundary : std::span(boundaries).first(boundaries.size() - 1))
        space.segment_starts.push_back(start + boundary);
    }
    space.segment_chromosomes.resize(space.segment_starts.size(), chromosome);
    const auto starts = std::span(space.segment_starts).subspan(first_segment);
    for (const WeightedRange& range : ranges[chromosome]) {
      for (auto start = std::ranges::lower_bound(starts, range.start);
           start != starts.end() && *start < range.end; ++start) {
        weights.emplace_back(range.gene, first_segment + (start - starts.begin()), range.weight);
      }
    }
  }
  space.weights.resize(gene_count, space.sequence.segment_count());
  // A position that several transcripts or peaks of a gene cover counts once.
  space.weights.setFromTriplets(weights.begin(), weights.end(),
                                [](float first, float second) { return std::max(first, second); });
  return space;
}

}  // namespace regwire
