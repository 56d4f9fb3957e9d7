#include "io/network/build_network.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <cmath>
#include <limits>
#include <memory>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "io/huge_pages.hpp"
#include "io/inapplicable_options.hpp"
#include "io/network/edge_values.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr int removed_source = -1;  ///< Marks an edge for removal.
constexpr int conflicting_sign = 2;

/// Saturates instead of overflowing, and keeps a positive value positive.
float to_finite_float(double value) {
  constexpr double max_value = std::numeric_limits<float>::max();
  const auto rounded = static_cast<float>(std::clamp(value, -max_value, max_value));
  return value > 0 ? std::max(rounded, std::numeric_limits<float>::min()) : rounded;
}

class ConfidenceConverter {
 public:
  ConfidenceConverter(const EdgeRows& rows, const NetworkContext& context)
      : meaning_(rows.meaning), is_zero_an_edge_(rows.is_zero_an_edge) {
    const bool are_p_values = meaning_ == ValueMeaning::p_values;
    const bool are_non_negative = are_p_values || meaning_ == ValueMeaning::ranks;
    for (const double value : rows.values) {
      if ((are_non_negative && value < 0) || (are_p_values && value > 1)) {
        throw InputError(fmt::format("{}: {} is out of range for {}; set `{}`", context.path, value,
                                     describe_value_meaning(meaning_),
                                     context.get_option_name("values")));
      }
      if (std::abs(value) > max_magnitude_ && std::isfinite(value))
        max_magnitude_ = std::abs(value);
    }
  }

  /// Returns nothing if `value` marks a non-edge.
  [[nodiscard]] std::optional<float> to_confidence(double value) const {
    constexpr double min_p_value = 1e-300;
    constexpr double min_confidence = 1e-6;
    if (meaning_ == ValueMeaning::p_values) {
      return to_finite_float(std::max(min_confidence, -std::log10(std::max(value, min_p_value))));
    }
    if (value == 0 && !is_zero_an_edge_) return std::nullopt;
    // Infinity, such as the logarithm of a p-value of 0, must not outweigh all other edges.
    value = std::clamp(value, -max_magnitude_, max_magnitude_);
    if (meaning_ == ValueMeaning::ranks) {
      return to_finite_float((max_magnitude_ + 1 - value) / max_magnitude_);
    }
    return to_finite_float(meaning_ == ValueMeaning::weights ? std::abs(value) : value);
  }

 private:
  ValueMeaning meaning_;
  bool is_zero_an_edge_;
  double max_magnitude_ = 1;
};

/// Converts single rows to edges.
class RowConverter {
 public:
  RowConverter(const EdgeRows& rows, const NetworkContext& context)
      : rows_(rows),
        converter_(rows, context),
        // Weights that are all positive may be magnitudes, so they give no signs.
        has_signed_weights_(
            rows.signs.empty() && rows.meaning == ValueMeaning::weights &&
            std::ranges::any_of(rows.values, [](double value) { return value < 0; })),
        reads_signs_(context.options.sign_column != "none"),
        reads_confidences_(context.options.confidence_column != "none"),
        has_empty_names_(std::ranges::contains(rows.sources.levels, "") ||
                         std::ranges::contains(rows.targets.levels, "")) {}

  [[nodiscard]] bool is_incomplete(Index row) const {
    return (has_empty_names_ && (rows_.sources[row].empty() || rows_.targets[row].empty())) ||
           (!rows_.values.empty() && std::isnan(rows_.values[row]));
  }

  /// A row that is no edge gets `removed_source`.
  [[nodiscard]] Edge to_edge(Index row) const {
    if (is_incomplete(row)) return {.source = removed_source};
    const std::optional<float> confidence =
        rows_.values.empty() ? 1.0F : converter_.to_confidence(rows_.values[row]);
    if (!confidence) return {.source = removed_source};
    int sign = rows_.signs.empty() ? 0 : rows_.signs[row];
    if (has_signed_weights_) sign = rows_.values[row] < 0 ? -1 : 1;
    return {rows_.sources.codes[row], rows_.targets.codes[row], reads_signs_ ? sign : 0,
            reads_confidences_ ? *confidence : 1};
  }

 private:
  const EdgeRows& rows_;
  ConfidenceConverter converter_;
  bool has_signed_weights_;
  bool reads_signs_;
  bool reads_confidences_;
  bool has_empty_names_;
};

Index erase_removed_edges(std::vector<Edge>& edges) {
  return static_cast<Index>(
      std::erase_if(edges, [](const Edge& edge) { return edge.source == removed_source; }));
}

std::vector<Edge> convert_rows(const EdgeRows& rows, const NetworkContext& context) {
  constexpr Index rows_per_task = 1 << 18;
  const Index row_count = std::ssize(rows.sources.codes);
  const RowConverter converter(rows, context);
  std::vector<Edge> edges;
  resize_on_huge_pages(edges, row_count, context.run);
  std::atomic<Index> removed_count = 0;
  std::atomic<Index> incomplete_count = 0;
  context.run.parallel_blocks(row_count, rows_per_task, [&](Index first, Index size) {
    Index block_removed_count = 0;
    Index block_incomplete_count = 0;
    for (Index row = first; row < first + size; ++row) {
      edges[row] = converter.to_edge(row);
      if (edges[row].source != removed_source) continue;
      ++block_removed_count;
      block_incomplete_count += converter.is_incomplete(row) ? 1 : 0;
    }
    removed_count += block_removed_count;
    incomplete_count += block_incomplete_count;
  });
  if (removed_count > 0) erase_removed_edges(edges);
  if (removed_count > incomplete_count) {
    context.log.notes.push_back(
        fmt::format("{} rows with the value 0 are not edges", removed_count - incomplete_count));
  }
  if (incomplete_count > 0) {
    context.log.warnings.push_back(fmt::format(
        "{} entries lack a name or a value, and are not edges", incomplete_count.load()));
  }
  return edges;
}

/// False only if no pair repeats. A bitmap of all pairs decides it in one pass, if the bitmap is
/// smaller than the edges.
bool may_have_duplicates(const Network& network) {
  const std::size_t target_count = network.targets.size();
  if (network.sources.size() * target_count / CHAR_BIT > network.edges.size() * sizeof(Edge))
    return true;
  std::vector<bool> is_present(network.sources.size() * target_count);
  for (const Edge& edge : network.edges) {
    auto bit = is_present[edge.source * target_count + edge.target];
    if (bit) return true;
    bit = true;
  }
  return false;
}

/// Gives `edge` the higher confidence and the consistent sign, and marks `duplicate` for removal.
void merge_edge(Edge& edge, Edge& duplicate) {
  edge.confidence = std::max(edge.confidence, duplicate.confidence);
  if (duplicate.sign != 0 && duplicate.sign != edge.sign) {
    edge.sign = edge.sign == 0 ? duplicate.sign : conflicting_sign;
  }
  duplicate.source = removed_source;
}

/// Merges each later occurrence of a pair into the first. A counting sort by source keeps the time
/// and memory linear in the number of edges.
void mark_duplicate_edges(Network& network) {
  struct Occurrence {
    int target;
    int edge_index;
  };
  std::vector<Edge>& edges = network.edges;
  std::vector<int> offsets(network.sources.size() + 1);
  for (const Edge& edge : edges) ++offsets[edge.source + 1];
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  const auto occurrences = std::make_unique_for_overwrite<Occurrence[]>(edges.size());
  request_huge_pages(occurrences.get(), edges.size() * sizeof(Occurrence));
  std::vector<int> next_indices = offsets;
  for (int index = 0; index < std::ssize(edges); ++index) {
    occurrences[next_indices[edges[index].source]++] = {edges[index].target, index};
  }

  std::vector<int> first_occurrences(network.targets.size(), -1);
  for (std::size_t source = 0; source < network.sources.size(); ++source) {
    for (int index = offsets[source]; index < offsets[source + 1]; ++index) {
      int& first = first_occurrences[occurrences[index].target];
      if (first < offsets[source]) {
        first = index;
      } else {
        merge_edge(edges[occurrences[first].edge_index], edges[occurrences[index].edge_index]);
      }
    }
  }
}

void clear_conflicting_signs(Network& network, ReadLog& log) {
  Index conflict_count = 0;
  std::string example;
  for (Edge& edge : network.edges) {
    if (edge.sign != conflicting_sign) continue;
    edge.sign = 0;
    const std::string pair =
        fmt::format("{} to {}", quote_for_message(network.sources[edge.source]),
                    quote_for_message(network.targets[edge.target]));
    if (conflict_count++ == 0 || pair < example) example = pair;
  }
  if (conflict_count == 0) return;
  log.warnings.push_back(
      fmt::format("{} edges, such as {}, are listed with both signs; their sign is set to unknown",
                  conflict_count, example));
}

void merge_duplicate_edges(Network& network, ReadLog& log) {
  if (!may_have_duplicates(network)) return;
  mark_duplicate_edges(network);
  const Index duplicate_count = erase_removed_edges(network.edges);
  if (duplicate_count == 0) return;
  log.notes.push_back(
      fmt::format("{} repeated edges are merged, at their highest confidence", duplicate_count));
  clear_conflicting_signs(network, log);
}

/// Removes and returns the `names` that the `endpoint` of no edge refers to.
Names remove_unused_names(Names& names, std::vector<Edge>& edges, int Edge::* endpoint) {
  std::vector<int> new_indices(names.size(), -1);
  std::size_t used_count = 0;
  for (const Edge& edge : edges) {
    if (std::exchange(new_indices[edge.*endpoint], 0) < 0 && ++used_count == names.size())
      return {};
  }
  Names used_names;
  Names unused_names;
  for (std::size_t index = 0; index < names.size(); ++index) {
    if (new_indices[index] == 0) new_indices[index] = static_cast<int>(used_names.size());
    (new_indices[index] >= 0 ? used_names : unused_names).push_back(std::move(names[index]));
  }
  if (!unused_names.empty()) {
    for (Edge& edge : edges) edge.*endpoint = new_indices[edge.*endpoint];
  }
  names = std::move(used_names);
  std::erase(unused_names, "");
  return unused_names;
}

}  // namespace

void merge_equal_names(Network& network, ReadLog& log) {
  TextColumn sources = TextColumn::from_strings(network.sources);
  TextColumn targets = TextColumn::from_strings(network.targets);
  for (Edge& edge : network.edges) {
    edge.source = sources.codes[edge.source];
    edge.target = targets.codes[edge.target];
  }
  network.sources = std::move(sources.levels);
  network.targets = std::move(targets.levels);
  merge_duplicate_edges(network, log);
}

Network build_network(EdgeRows rows, const NetworkContext& context) {
  Network network;
  network.has_values = !rows.values.empty() || !rows.signs.empty();
  network.edges = convert_rows(rows, context);
  network.sources = std::move(rows.sources.levels);
  network.targets = std::move(rows.targets.levels);
  rows = {};
  std::vector<Edge>& edges = network.edges;
  merge_duplicate_edges(network, context.log);
  network.sources_without_edges = remove_unused_names(network.sources, edges, &Edge::source);
  remove_unused_names(network.targets, edges, &Edge::target);
  network.has_signs = std::ranges::any_of(edges, [](const Edge& edge) { return edge.sign != 0; });
  network.has_confidences = std::ranges::any_of(
      edges, [&](const Edge& edge) { return edge.confidence != edges.front().confidence; });
  return network;
}

void TargetListBuilder::start_regulon(std::string_view source, int sign) {
  source_ = sources_.encode_name(source);
  sign_ = sign;
}

void TargetListBuilder::add_target(std::string_view target, std::optional<double> weight) {
  rows_.sources.codes.push_back(source_);
  rows_.targets.codes.push_back(targets_.encode_name(target));
  rows_.signs.push_back(sign_);
  rows_.values.push_back(weight.value_or(1));
  has_weights_ |= weight.has_value();
}

Network TargetListBuilder::build(std::string_view input, const NetworkContext& context) && {
  const NetworkReadOptions& options = context.options;
  context.reject_column_options(input);
  reject_option(options.orientation.has_value(), context.get_option_name("orientation"), input);
  reject_option(options.values && !has_weights_, context.get_option_name("values"), input);
  rows_.sources.levels = sources_.release_names();
  rows_.targets.levels = targets_.release_names();
  rows_.meaning = options.values.value_or(ValueMeaning::weights);
  if (!has_weights_) rows_.values.clear();
  if (std::ranges::count(rows_.signs, 0) == std::ssize(rows_.signs)) rows_.signs.clear();
  Network network = build_network(std::move(rows_), context);
  network.direction_stated = true;
  return network;
}

}  // namespace regwire
