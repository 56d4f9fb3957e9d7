#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "core/indices.hpp"
#include "preprocess/steps.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

std::pair<int, int> get_sort_key(const IndexedEdge& edge) { return {edge.gene, edge.tf}; }

/// `edges` are sorted, with each pair once.
template <typename Value>
SparseMatrix build_matrix(const Dataset& data, const std::vector<IndexedEdge>& edges,
                          const Value& value) {
  SparseMatrix matrix(std::ssize(data.genes), std::ssize(data.tfs));
  matrix.reserve(std::ssize(edges));
  auto edge = edges.begin();
  for (Index gene = 0; gene < matrix.rows(); ++gene) {
    matrix.startVec(gene);
    for (; edge != edges.end() && edge->gene == gene; ++edge) {
      matrix.insertBack(gene, edge->tf) = static_cast<float>(std::invoke(value, *edge));
    }
  }
  matrix.finalize();
  return matrix;
}

/// Each pair of any prior once, with the sign that no prior contradicts.
std::vector<IndexedEdge> pool_priors(const std::vector<std::vector<IndexedEdge>>& priors) {
  std::vector<IndexedEdge> all;
  for (const std::vector<IndexedEdge>& edges : priors) {
    const auto added = all.insert(all.end(), edges.begin(), edges.end());
    std::ranges::inplace_merge(all, added, {}, get_sort_key);
  }
  std::vector<IndexedEdge> pool;
  for (auto edge = all.begin(); edge != all.end();) {
    IndexedEdge& merged = pool.emplace_back(*edge);
    bool activates = false;
    bool represses = false;
    for (; edge != all.end() && get_sort_key(*edge) == get_sort_key(merged); ++edge) {
      activates |= edge->sign > 0;
      represses |= edge->sign < 0;
    }
    merged.sign = static_cast<int>(activates) - static_cast<int>(represses);
  }
  return pool;
}

/// Returns each TF's new index, or -1 if it is dropped.
std::vector<int> drop_small_regulons(Dataset& data, const std::vector<IndexedEdge>& pool,
                                     const Names& required_tfs, std::vector<DroppedItem>& dropped) {
  std::vector<int> target_counts(data.tfs.size());
  for (const IndexedEdge& edge : pool) ++target_counts[edge.tf];
  std::vector<int> retained;
  std::vector<int> new_indices(data.tfs.size(), -1);
  for (int tf = 0; tf < std::ssize(data.tfs); ++tf) {
    const bool is_required =
        data.tf_rows[tf] >= 0 && std::ranges::binary_search(required_tfs, data.tfs[tf]);
    if (target_counts[tf] >= data.min_targets || is_required) {
      new_indices[tf] = static_cast<int>(retained.size());
      retained.push_back(tf);
      continue;
    }
    dropped.push_back({"tf", data.tfs[tf], "",
                       target_counts[tf] == 0
                           ? "has no usable target"
                           : fmt::format("has fewer than {} usable targets", data.min_targets)});
  }
  if (retained.empty()) {
    const int max_count = target_counts.empty() ? 0 : std::ranges::max(target_counts);
    throw InputError(
        max_count == 0
            ? "no target of the prior is left among the genes that are kept and vary"
            : fmt::format("no TF has {} usable targets, the maximum being {}; lower `min_targets`",
                          data.min_targets, max_count));
  }
  for (const IndexedEdge& edge : pool) {
    if (new_indices[edge.tf] >= 0) continue;
    dropped.push_back({"edge", data.tfs[edge.tf], data.genes[edge.gene], "its TF is left out"});
  }
  data.tfs = select_elements(data.tfs, retained);
  data.tf_rows = select_elements(data.tf_rows, retained);
  return new_indices;
}

}  // namespace

void set_regulons(Dataset& data, std::vector<std::vector<IndexedEdge>> edges,
                  const Names& required_tfs, std::vector<DroppedItem>& dropped) {
  for (std::vector<IndexedEdge>& prior : edges) std::ranges::sort(prior, {}, get_sort_key);
  std::vector<IndexedEdge> pool = pool_priors(edges);
  const std::vector<int> new_indices = drop_small_regulons(data, pool, required_tfs, dropped);
  const auto renumber = [&](std::vector<IndexedEdge>& indexed) {
    for (IndexedEdge& edge : indexed) edge.tf = new_indices[edge.tf];
    std::erase_if(indexed, [](const IndexedEdge& edge) { return edge.tf < 0; });
  };
  for (std::size_t index = 0; index < edges.size(); ++index) {
    renumber(edges[index]);
    data.priors[index].confidences = build_matrix(data, edges[index], &IndexedEdge::confidence);
    data.priors[index].signs = build_matrix(data, edges[index], &IndexedEdge::sign);
  }
  renumber(pool);
  data.pattern = build_matrix(data, pool, [](const IndexedEdge& /*edge*/) { return 1; });
  data.signs = build_matrix(data, pool, &IndexedEdge::sign);
}

void add_dropped_sorted(std::vector<DroppedItem> dropped, Diagnostics& diagnostics) {
  // Genes, samples and TFs come before edges, which are many and follow from them.
  const auto get_order_key = [](const DroppedItem& row) {
    return std::tuple(!row.target.empty(), std::string_view(row.kind), std::string_view(row.name),
                      std::string_view(row.target), std::string_view(row.reason));
  };
  std::ranges::sort(dropped, {}, get_order_key);
  const auto repeats = std::ranges::unique(dropped, {}, get_order_key);
  dropped.erase(repeats.begin(), repeats.end());
  diagnostics.add_dropped(std::move(dropped));
}

}  // namespace regwire
