#include <algorithm>
#include <filesystem>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "io/name_matching.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

struct Matches {
  NameMatch sources;
  NameMatch targets;
};

double compute_fraction(Index numerator, std::size_t denominator) {
  return static_cast<double>(numerator) /
         static_cast<double>(std::max<std::size_t>(denominator, 1));
}

/// A network has fewer regulators than targets, and only its targets need be measured.
bool is_probably_swapped(const Network& network, const Matches& matches) {
  return network.sources.size() > network.targets.size() &&
         compute_fraction(matches.sources.match_count, network.sources.size()) > 0.5 &&
         compute_fraction(matches.targets.match_count, network.targets.size()) < 0.1;
}

Matches match_prior(PriorFile& file, const Names& measured, ReadLog& log) {
  Network& network = file.network;
  Matches matches{match_names(network.sources, measured), match_names(network.targets, measured)};
  const bool is_swapped = is_probably_swapped(network, matches);
  const char* const remedy = "set `source_column` and `target_column`";
  if (is_swapped && !network.direction_stated) {
    std::swap(network.sources, network.targets);
    std::swap(matches.sources, matches.targets);
    for (Edge& edge : network.edges) std::swap(edge.source, edge.target);
    network.sources_without_edges.clear();
    log.warnings.push_back(
        fmt::format("regulators and targets are swapped, as only the former were measured genes; "
                    "to keep them, {}",
                    remedy));
  } else if (constexpr std::size_t min_suspicious_ratio = 3;
             !is_swapped &&
             network.sources.size() > min_suspicious_ratio * network.targets.size()) {
    log.warnings.push_back(
        fmt::format("it has {} regulators but only {} targets; if its columns are swapped, {}",
                    network.sources.size(), network.targets.size(), remedy));
  }

  const Index match_count = matches.targets.match_count;
  constexpr double min_overlap_fraction = 0.25;
  if (compute_fraction(match_count, std::min(network.targets.size(), measured.size())) <
      min_overlap_fraction) {
    const std::string message = fmt::format(
        "{} of its {} targets ({}) are among the {} measured genes ({}). {}",
        match_count == 0 ? "none" : fmt::format("only {}", match_count), network.targets.size(),
        format_examples(network.targets), measured.size(), format_examples(measured),
        is_swapped && network.direction_stated
            ? fmt::format("Its regulators are, so its columns seem swapped: {}", remedy)
            : explain_name_mismatch(network.targets, measured));
    if (match_count == 0) throw InputError(fmt::format("{}: {}", file.path, message));
    log.warnings.push_back(message);
  }
  if (!matches.targets.note.empty()) log.notes.push_back("targets: " + matches.targets.note);
  if (!matches.sources.note.empty()) log.notes.push_back("TFs: " + matches.sources.note);
  return matches;
}

/// Scores such as log-odds may be zero or negative. They are then replaced by their quantiles.
void make_confidences_positive(Network& network, ReadLog& log) {
  std::vector<Edge>& edges = network.edges;
  if (!network.has_confidences) {
    for (Edge& edge : edges) edge.confidence = 1;
  }
  if (std::ranges::all_of(edges, [](const Edge& edge) { return edge.confidence > 0; })) return;
  std::vector<float> sorted;
  for (const Edge& edge : edges) sorted.push_back(edge.confidence);
  std::ranges::sort(sorted);
  for (Edge& edge : edges) {
    const auto rank = std::ranges::upper_bound(sorted, edge.confidence) - sorted.begin();
    edge.confidence = static_cast<float>(compute_fraction(rank, sorted.size()));
  }
  log.notes.emplace_back("some scores are not positive, so each edge's confidence is its quantile");
}

/// Priors that spell one measured TF differently share it, under the spelling of the first.
void unify_spellings(std::vector<PriorFile>& files, const std::vector<Matches>& matches) {
  std::map<int, std::string> spelling;
  for (std::size_t file = 0; file < files.size(); ++file) {
    Names& sources = files[file].network.sources;
    const Names original = sort_unique_names(sources);
    for (std::size_t index = 0; index < sources.size(); ++index) {
      const int gene = matches[file].sources.indices[index];
      if (gene < 0) continue;
      const std::string& first = spelling.try_emplace(gene, sources[index]).first->second;
      if (!std::ranges::binary_search(original, first)) sources[index] = first;
    }
  }
}

/// For each name of a match, its row in `data.genes`, or -1.
std::vector<int> find_retained_rows(const NameMatch& match, const Names& measured,
                                    const NameIndex& retained) {
  std::vector<int> rows;
  for (const int index : match.indices)
    rows.push_back(index < 0 ? -1 : retained.find(measured[index]));
  return rows;
}

/// The names of the genes at `rows`, in the spelling of a prior that has them as TFs.
Names name_listed_tfs(const Dataset& data, const std::vector<int>& rows,
                      const std::vector<PriorFile>& files, const std::vector<Matches>& matches,
                      const Names& measured) {
  std::map<std::string, std::string> spellings;
  for (std::size_t file = 0; file < files.size(); ++file) {
    for (const auto& [source, gene] :
         std::views::zip(files[file].network.sources, matches[file].sources.indices)) {
      if (gene >= 0) spellings.try_emplace(measured[gene], source);
    }
  }
  Names names = select_elements(data.genes, rows);
  for (std::string& name : names) name = spellings.try_emplace(name, name).first->second;
  return names;
}

std::string make_prior_name(const std::vector<PriorFile>& files, std::size_t index) {
  const auto get_file_name = [](const PriorFile& file) {
    return std::filesystem::path(file.path).filename().string();
  };
  const std::string name = get_file_name(files[index]);
  return std::ranges::count(files, name, get_file_name) == 1
             ? name
             : fmt::format("{} {}", name, index + 1);
}

}  // namespace

void join_priors(Dataset& data, std::vector<PriorFile> files, const Names& measured,
                 const std::vector<int>& listed_tf_rows, Diagnostics& diagnostics) {
  std::vector<ReadLog> logs(files.size());
  std::vector<Matches> matches;
  for (std::size_t index = 0; index < files.size(); ++index) {
    matches.push_back(match_prior(files[index], measured, logs[index]));
    make_confidences_positive(files[index].network, logs[index]);
  }
  unify_spellings(files, matches);
  for (const PriorFile& file : files) {
    for (const Names* names : {&file.network.sources, &file.network.sources_without_edges}) {
      data.tfs.insert(data.tfs.end(), names->begin(), names->end());
    }
  }
  const NameIndex genes(data.genes);
  const Names listed_tfs = name_listed_tfs(data, listed_tf_rows, files, matches, measured);
  data.tfs.append_range(listed_tfs);
  const Names input_tfs = data.tfs;
  data.tfs = sort_unique_names(input_tfs);
  data.tf_rows.assign(data.tfs.size(), -1);

  const NameIndex tfs(data.tfs);
  for (std::size_t index = 0; index < listed_tfs.size(); ++index) {
    data.tf_rows[tfs.find(listed_tfs[index])] = listed_tf_rows[index];
  }
  std::vector<std::vector<IndexedEdge>> indexed(files.size());
  std::vector<DroppedItem> dropped;
  for (std::size_t index = 0; index < files.size(); ++index) {
    const Network& network = files[index].network;
    const std::vector<int> source_rows =
        find_retained_rows(matches[index].sources, measured, genes);
    const std::vector<int> target_rows =
        find_retained_rows(matches[index].targets, measured, genes);
    std::vector<int> tf_of_source;
    for (std::size_t source = 0; source < network.sources.size(); ++source) {
      int& row = data.tf_rows[tf_of_source.emplace_back(tfs.find(network.sources[source]))];
      row = std::max(row, source_rows[source]);
    }
    for (const Edge& edge : network.edges) {
      if (const int gene = target_rows[edge.target]; gene >= 0) {
        indexed[index].push_back({gene, tf_of_source[edge.source], edge.sign, edge.confidence});
      } else {
        dropped.push_back({"edge", network.sources[edge.source], network.targets[edge.target],
                           matches[index].targets.indices[edge.target] < 0
                               ? "its target is not measured"
                               : "its target is left out"});
      }
    }
    data.priors.push_back({.name = make_prior_name(files, index),
                           .has_signs = network.has_signs,
                           .has_confidences = network.has_confidences});
    logs[index].notes.push_back(fmt::format("{} of {} edges, from {} TFs, reach a usable gene",
                                            indexed[index].size(), network.edges.size(),
                                            network.sources.size()));
    InputSummary& summary =
        diagnostics.log_input(make_prior_option_name(index), files[index].path, logs[index]);
    summary.edge_count = std::ssize(network.edges);
    summary.tf_count = std::ssize(network.sources);
  }
  set_regulons(data, std::move(indexed), sort_unique_names(listed_tfs), dropped);
  data.input_tf_order = find_input_order(data.tfs, input_tfs);
  add_dropped_sorted(std::move(dropped), diagnostics);
}

std::vector<int> find_listed_tf_rows(const Dataset& data, const Names& tfs, const Names& measured,
                                     const std::string& path, bool has_prior,
                                     Diagnostics& diagnostics) {
  const NameMatch match = match_names(tfs, measured);
  if (match.match_count == 0) {
    throw InputError(fmt::format("{}: none of its TFs ({}) is among the measured genes ({}). {}",
                                 path, format_examples(tfs), format_examples(measured),
                                 explain_name_mismatch(tfs, measured)));
  }
  const std::vector<int> rows = find_retained_rows(match, measured, NameIndex(data.genes));
  std::vector<int> tf_rows;
  std::vector<DroppedItem> dropped;
  for (std::size_t index = 0; index < tfs.size(); ++index) {
    if (rows[index] >= 0) {
      tf_rows.push_back(rows[index]);
    } else {
      dropped.push_back({"tf", tfs[index], "",
                         match.indices[index] < 0 ? "is not measured" : "is left out as a gene"});
    }
  }
  if (tf_rows.empty()) {
    throw InputError(
        fmt::format("{}: each of its TFs is excluded, constant or barely detected", path));
  }
  std::ranges::sort(tf_rows);
  ReadLog log;
  if (!match.note.empty()) log.notes.push_back(match.note);
  (4 * tf_rows.size() < std::min(tfs.size(), measured.size()) ? log.warnings : log.notes)
      .push_back(fmt::format("{} of its {} TFs are usable genes", tf_rows.size(), tfs.size()));
  diagnostics.log_input("tfs", path, log);
  // A TF of a prior is retained even if it is not measured.
  if (!has_prior) add_dropped_sorted(std::move(dropped), diagnostics);
  return tf_rows;
}

std::string make_prior_option_name(std::size_t index) {
  return index == 0 ? "prior" : fmt::format("prior_{}", index + 1);
}

}  // namespace regwire
