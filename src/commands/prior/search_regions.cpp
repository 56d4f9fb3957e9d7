#include "commands/prior/search_regions.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "io/genome/chromosome_names.hpp"
#include "io/name_matching.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

struct PeakLinks {
  std::vector<Peak> peaks;
  std::vector<int> genes;
  std::vector<double> weights;
};

/// The peaks of a table of links: a column of regions, or the first three columns as in BED.
Names list_link_regions(const Table& table) {
  for (const Column& column : table.columns) {
    if (parse_region(column.text(0))) return column.to_strings();
  }
  Names regions;
  for (Index row = 0; table.columns.size() > 3 && row < table.rows(); ++row) {
    regions.push_back(fmt::format("{}:{}-{}", table.columns[0].text(row),
                                  table.columns[1].text(row), table.columns[2].text(row)));
  }
  return regions;
}

std::vector<double> list_link_weights(const Table& table) {
  for (const Column& column : table.columns) {
    const std::string header = to_lower_case(column.name);
    const auto numbers = parse_numbers(column);
    if (numbers && (header == "score" || header == "weight" || header.starts_with("cor") ||
                    header == "coaccess"))
      return *numbers;
  }
  std::vector<double> equal_weights(table.rows(), 1.0);
  return equal_weights;
}

PeakLinks read_peak_links(const TableInput& input, const GeneNames& genes,
                          Diagnostics& diagnostics) {
  ReadLog log;
  const Table table = read_table(input, log);
  const auto count_genes = [&](const Column& column) {
    return std::ranges::count_if(column.to_strings(),
                                 [&](const std::string& name) { return genes.find(name) >= 0; });
  };
  const Names regions = table.rows() > 0 ? list_link_regions(table) : Names();
  const auto gene_column = std::ranges::max_element(table.columns, {}, count_genes);
  if (regions.empty() || count_genes(*gene_column) == 0) {
    throw InputError(
        fmt::format("{}: `links` needs a header, a column of peaks such as chr1:100-200, and a "
                    "column of annotated genes such as {}",
                    input.path, genes.names().front()));
  }
  if (!input.data && std::ranges::any_of(table.columns, [](const Column& column) {
        return parse_region(column.name).has_value();
      })) {
    throw InputError(
        fmt::format("{}: `links` needs a header, but its first row is a link", input.path));
  }
  const std::vector<double> weights = list_link_weights(table);
  PeakLinks links;
  for (Index row = 0; row < table.rows(); ++row) {
    const auto region = parse_region(regions[row]);
    if (!region)
      throw InputError(fmt::format("{}: '{}' in row {} is not a region such as chr1:100-200",
                                   input.path, regions[row], row + 1));
    const int gene = genes.find(gene_column->text(row));
    if (gene < 0 || !(std::abs(weights[row]) > 0)) continue;
    links.peaks.push_back({*region, {}});
    links.genes.push_back(gene);
    links.weights.push_back(std::abs(weights[row]));
  }
  log.notes.push_back(fmt::format("{} of its {} links have an annotated gene and a nonzero weight",
                                  links.genes.size(), table.rows()));
  diagnostics.log_input("links", input.path, log);
  return links;
}

}  // namespace

Chromosomes group_by_chromosome(const Annotation& annotation, const GeneNames& genes,
                                PromoterWindows kind) {
  std::map<std::string, std::pair<std::vector<GenomicInterval>, std::vector<int>>> groups;
  for (std::size_t row = 0; row < annotation.genes.size(); ++row) {
    if (genes.gene_of_row()[row] < 0) continue;
    auto& [intervals, indices] = groups[annotation.genes[row].interval.chromosome];
    intervals.push_back(annotation.genes[row].interval);
    indices.push_back(genes.gene_of_row()[row]);
  }
  Chromosomes chromosomes;
  for (const auto& [name, group] : groups) {
    chromosomes.names.push_back(name);
    chromosomes.windows.emplace_back(group.first, group.second, kind);
  }
  return chromosomes;
}

std::vector<int> match_peak_chromosomes(const std::vector<Peak>& peaks, const Names& chromosomes,
                                        const std::string& path, Diagnostics& diagnostics) {
  const ChromosomeMatcher matcher(chromosomes);
  std::map<std::string, std::optional<ChromosomeMatcher::Match>> matches;
  for (const Peak& peak : peaks) matches[peak.interval.chromosome];
  std::vector<int> min_distances(chromosomes.size(), 2);
  for (auto& [name, match] : matches) {
    match = matcher.find(name);
    if (match) min_distances[match->index] = std::min(min_distances[match->index], match->distance);
  }
  Names unmatched;
  for (auto& [name, match] : matches) {
    if (match && match->distance > min_distances[match->index]) match.reset();
    if (!match) unmatched.push_back(name);
  }
  if (unmatched.size() == matches.size()) {
    throw InputError(fmt::format("{}: none of its chromosomes ({}) is in `annotation` ({})", path,
                                 format_examples(unmatched), format_examples(chromosomes)));
  }
  std::vector<int> indices;
  for (const Peak& peak : peaks) {
    const auto& match = matches.at(peak.interval.chromosome);
    indices.push_back(match ? match->index : -1);
  }
  if (!unmatched.empty()) {
    diagnostics.warnings.push_back(fmt::format(
        "{}: {} peaks are on {} chromosomes without annotated genes, and are not used: {}", path,
        std::ranges::count(indices, -1), unmatched.size(), format_examples(unmatched)));
  }
  return indices;
}

std::vector<std::vector<WeightedRange>> list_search_ranges(const PriorRequest& request,
                                                           const std::vector<Peak>& peaks,
                                                           const Chromosomes& chromosomes,
                                                           const GeneNames& genes,
                                                           Diagnostics& diagnostics) {
  std::vector<std::vector<WeightedRange>> ranges(chromosomes.names.size());
  if (request.links.is_set()) {
    const PeakLinks links = read_peak_links(request.links, genes, diagnostics);
    const std::vector<int> indices =
        match_peak_chromosomes(links.peaks, chromosomes.names, request.links.path, diagnostics);
    for (std::size_t link = 0; link < indices.size(); ++link) {
      const GenomicInterval& interval = links.peaks[link].interval;
      if (indices[link] >= 0)
        ranges[indices[link]].push_back({interval.start, interval.end, links.genes[link],
                                         static_cast<float>(links.weights[link])});
    }
  } else if (!peaks.empty()) {
    const std::vector<int> indices =
        match_peak_chromosomes(peaks, chromosomes.names, request.peaks.path, diagnostics);
    for (std::size_t peak = 0; peak < indices.size(); ++peak) {
      const int index = indices[peak];
      if (index >= 0)
        chromosomes.windows[index].link_peak(peaks[peak].interval.start, peaks[peak].interval.end,
                                             ranges[index]);
    }
  } else {
    std::ranges::transform(chromosomes.windows, ranges.begin(),
                           &ChromosomeWindows::list_promoter_ranges);
  }
  return ranges;
}

}  // namespace regwire
