#include "commands/prior/tables.hpp"

#include <algorithm>
#include <array>
#include <map>

namespace regwire {
namespace {

Table make_source_target_table(const PriorEdges& prior, const Names& genes) {
  TextColumn sources{prior.tfs, {}};
  TextColumn targets{genes, {}};
  for (const PriorEdge& edge : prior.edges) {
    sources.codes.push_back(edge.tf);
    targets.codes.push_back(edge.gene);
  }
  Table table;
  table.add("source", std::move(sources)).add("target", std::move(targets));
  return table;
}

}  // namespace

Table make_prior_edge_table(const PriorEdges& prior, const Names& genes) {
  std::vector<float> scores;
  for (const PriorEdge& edge : prior.edges) scores.push_back(edge.score);
  Table table = make_source_target_table(prior, genes);
  table.add("score", std::move(scores));
  return table;
}

Table make_site_table(const PriorEdges& prior, const Names& genes,
                      const std::vector<MotifRecord>& motifs, const SearchSpace& space,
                      const Names& chromosomes) {
  TextColumn motif_ids;
  for (const MotifRecord& motif : motifs) motif_ids.levels.push_back(motif.id);
  const TextColumn distinct_ids = TextColumn::from_strings(motif_ids.levels);
  motif_ids.levels = distinct_ids.levels;
  TextColumn chromosome_names{chromosomes, {}};
  TextColumn strands{{"+", "-"}, {}};
  std::vector<std::int64_t> starts;
  std::vector<std::int64_t> ends;
  std::vector<float> scores;
  std::vector<double> p_values;
  for (const PriorEdge& edge : prior.edges) {
    motif_ids.codes.push_back(distinct_ids.codes[edge.motif]);
    chromosome_names.codes.push_back(space.segment_chromosomes[edge.segment]);
    starts.push_back(space.segment_starts[edge.segment] + edge.site.offset);
    ends.push_back(starts.back() + motifs[edge.motif].frequencies.rows());
    strands.codes.push_back(edge.site.is_reverse ? 1 : 0);
    scores.push_back(edge.site.score);
    p_values.push_back(edge.site.p_value);
  }
  Table table = make_source_target_table(prior, genes);
  table.add("motif", std::move(motif_ids)).add("chromosome", std::move(chromosome_names));
  table.add("start", std::move(starts))
      .add("end", std::move(ends))
      .add("strand", std::move(strands));
  table.add("score", std::move(scores)).add("p_value", std::move(p_values));
  return table;
}

Table make_motif_table(const PriorEdges& prior, const std::vector<MotifRecord>& motifs) {
  std::vector<std::map<int, Index>> edge_counts(prior.tfs.size());
  for (const PriorEdge& edge : prior.edges) ++edge_counts[edge.tf][edge.motif];
  Names tfs;
  Names ids;
  std::vector<std::int64_t> positions;
  std::array<std::vector<float>, 4> frequencies;
  for (std::size_t tf = 0; tf < prior.tfs.size(); ++tf) {
    if (edge_counts[tf].empty()) continue;
    const MotifRecord& motif =
        motifs[std::ranges::max_element(edge_counts[tf], {}, [](const auto& entry) {
                 return entry.second;
               })->first];
    for (Index position = 0; position < motif.frequencies.rows(); ++position) {
      tfs.push_back(prior.tfs[tf]);
      ids.push_back(motif.id);
      positions.push_back(position + 1);
      for (int base = 0; base < 4; ++base)
        frequencies[base].push_back(motif.frequencies(position, base));
    }
  }
  Table table;
  table.add("tf", tfs).add("motif", ids).add("position", std::move(positions));
  for (int base = 0; base < 4; ++base)
    table.add(std::string(1, "ACGT"[base]), std::move(frequencies[base]));
  return table;
}

}  // namespace regwire
