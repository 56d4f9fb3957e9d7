#include "commands/prior/gene_names.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/ascii.hpp"
#include "io/genome/line_reader.hpp"
#include "io/name_matching.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

std::string select_gene_name(const AnnotatedGene& gene, const std::string& attribute) {
  if (const auto name = gene.names.find(attribute); name != gene.names.end()) return name->second;
  for (const std::string& key : gene_name_attributes) {
    if (const auto name = gene.names.find(key); name != gene.names.end()) return name->second;
  }
  return {};
}

/// The column of TFs in a motif map: by its header, or else the one after the motifs.
std::size_t find_tf_column(const Table& table, std::size_t motif_column) {
  for (const char* header : {"tf", "tf_name", "factor", "gene_name", "gene"}) {
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      if (index != motif_column && to_lower_case(table.columns[index].name) == header) return index;
    }
  }
  return (motif_column + 1) % table.columns.size();
}

}  // namespace

GeneNames::GeneNames(const Annotation& annotation, const std::string& attribute,
                     const Aliases& aliases)
    : aliases_(&aliases), attribute_(attribute) {
  Names row_names;
  for (const AnnotatedGene& gene : annotation.genes)
    row_names.push_back(select_gene_name(gene, attribute));
  aliases.rename_all(row_names);
  names_ = sort_unique_names(row_names);
  const NameIndex index(names_);
  for (const std::string& name : row_names) gene_of_row_.push_back(index.find(name));
  for (int gene = 0; gene < std::ssize(names_); ++gene) {
    const auto [entry, is_new] =
        normalised_indices_.try_emplace(normalise_name(names_[gene]), gene);
    if (!is_new) entry->second = -1;
  }
}

int GeneNames::find(const std::string& name) const {
  Names renamed{name};
  aliases_->rename_all(renamed);
  const auto exact = std::ranges::lower_bound(names_, renamed[0]);
  if (exact != names_.end() && *exact == renamed[0])
    return static_cast<int>(exact - names_.begin());
  const auto inexact = normalised_indices_.find(normalise_name(renamed[0]));
  return inexact == normalised_indices_.end() ? -1 : inexact->second;
}

Names GeneNames::resolve_tfs(const std::string& label) const {
  Names tfs;
  // HOMER appends the family and the experiment, as in "Oct4(POU)/mES-Oct4-ChIP-Seq/Homer".
  const std::string_view subject =
      find(label) >= 0 ? label : std::string_view(label).substr(0, label.find_first_of("(/", 1));
  for (const std::string_view partner : split_tokens(subject, ":")) {
    Names candidates{std::string(partner)};
    for (const std::string_view token : split_tokens(partner, "._ "))
      candidates.emplace_back(token);
    const auto match =
        std::ranges::find_if(candidates, [&](const std::string& name) { return find(name) >= 0; });
    tfs.push_back(match != candidates.end() ? names_[find(*match)]
                                            : candidates[candidates.size() > 1 ? 1 : 0]);
  }
  return tfs;
}

GeneNames choose_gene_names(const Annotation& annotation, const std::string& attribute,
                            const Names& tf_labels, const Aliases& aliases) {
  Names attributes = gene_name_attributes;
  std::erase_if(attributes, [&](const std::string& key) {
    return std::ranges::none_of(
        annotation.genes, [&](const AnnotatedGene& gene) { return gene.names.contains(key); });
  });
  if (attributes.empty())
    throw InputError(fmt::format("no gene of `annotation` has any of the attributes {}",
                                 fmt::join(gene_name_attributes, ", ")));
  if (!attribute.empty() && !std::ranges::contains(attributes, attribute)) {
    throw UsageError(fmt::format("`gene_attribute` must be one of {}, not '{}'",
                                 fmt::join(attributes, ", "), attribute));
  }
  if (!attribute.empty()) return {annotation, attribute, aliases};
  std::optional<GeneNames> best;
  Index best_count = -1;
  for (const std::string& key : attributes) {
    GeneNames names(annotation, key, aliases);
    const Index count = std::ranges::count_if(tf_labels, [&](const std::string& label) {
      return std::ranges::any_of(names.resolve_tfs(label),
                                 [&](const std::string& tf) { return names.find(tf) >= 0; });
    });
    if (count > best_count) best = std::move(names);
    best_count = std::max(best_count, count);
  }
  return std::move(*best);
}

std::vector<Names> label_motifs(const std::vector<MotifRecord>& motifs, const TableInput& motif_map,
                                Diagnostics& diagnostics) {
  std::vector<Names> labels(motifs.size());
  std::unordered_multimap<std::string, std::size_t> indices;
  for (std::size_t index = 0; index < motifs.size(); ++index) {
    indices.emplace(motifs[index].id, index);
    if (motifs[index].name != motifs[index].id) indices.emplace(motifs[index].name, index);
    if (!motif_map.is_set()) labels[index] = {motifs[index].name};
  }
  if (!motif_map.is_set()) return labels;

  ReadLog log;
  const Table table = read_table(motif_map, log);
  diagnostics.log_input("motif_map", motif_map.path, log);
  // A file without a header has its first row as the column names.
  const auto list_fields = [](const Column& column) {
    Names fields = column.to_strings();
    fields.push_back(column.name);
    return fields;
  };
  const auto count_motifs = [&](const Column& column) {
    return std::ranges::count_if(list_fields(column),
                                 [&](const std::string& field) { return indices.contains(field); });
  };
  const auto motif_column = std::ranges::max_element(table.columns, {}, count_motifs);
  if (table.columns.size() < 2 || count_motifs(*motif_column) == 0) {
    throw InputError(
        fmt::format("{}: `motif_map` needs a column of motif ids, such as {}, and a column of TFs",
                    motif_map.path, motifs.front().id));
  }
  const Names ids = list_fields(*motif_column);
  const Names tfs =
      list_fields(table.columns[find_tf_column(table, motif_column - table.columns.begin())]);
  for (std::size_t row = 0; row < ids.size(); ++row) {
    const auto [first, last] = indices.equal_range(ids[row]);
    for (auto entry = first; entry != last && !tfs[row].empty() && tfs[row] != "NA"; ++entry)
      labels[entry->second].push_back(tfs[row]);
  }
  return labels;
}

}  // namespace regwire
