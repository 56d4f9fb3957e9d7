#include "numeric/nearest_neighbors.hpp"

#include <algorithm>
#include <span>

#include "core/indices.hpp"
#include "numeric/linear_algebra.hpp"

namespace regwire {
namespace {

constexpr Index probe_count = 24;  ///< Inverted lists that one query searches.

bool is_closer(const Neighbor& left, const Neighbor& right) {
  return left.cosine != right.cosine ? left.cosine > right.cosine : left.row < right.row;
}

/// The `count` closest candidates so far. Truncating in batches is faster than a heap.
class TopNeighbors {
 public:
  TopNeighbors(int query_row, Index count) : query_row_(query_row), count_(count) {}

  void add_candidates(const std::vector<int>& rows, const float* cosines) {
    constexpr Index buffer_factor = 3;
    for (std::size_t index = 0; index < rows.size(); ++index) {
      if (cosines[index] <= threshold_ || rows[index] == query_row_) continue;
      neighbors_.push_back({rows[index], cosines[index]});
      if (std::ssize(neighbors_) == buffer_factor * count_) truncate_buffer();
    }
  }

  std::vector<Neighbor> to_sorted_list() {
    if (std::ssize(neighbors_) > count_) truncate_buffer();
    std::ranges::sort(neighbors_, is_closer);
    return neighbors_;
  }

 private:
  void truncate_buffer() {
    std::ranges::nth_element(neighbors_, neighbors_.begin() + count_ - 1, is_closer);
    neighbors_.resize(count_);
    threshold_ = neighbors_.back().cosine;
  }

  int query_row_;
  Index count_;
  float threshold_ = 0;
  std::vector<Neighbor> neighbors_;
};

struct InvertedFileIndex {
  std::vector<std::vector<int>> lists;
  Matrix centroids;  ///< One per list; empty for an exact search of all lists.
};

InvertedFileIndex build_exact_index(const std::vector<int>& pool) {
  constexpr std::size_t list_size = 512;
  InvertedFileIndex index;
  for (std::size_t member = 0; member < pool.size(); ++member) {
    if (member % list_size == 0) index.lists.emplace_back();
    index.lists.back().push_back(pool[member]);
  }
  return index;
}

/// Spherical k-means, initialised with evenly spaced rows.
InvertedFileIndex build_clustered_index(const Matrix& points, const std::vector<int>& pool,
                                        Index list_count, const RunContext& run) {
  constexpr int iteration_count = 4;
  constexpr Index block_size = 512;
  const Matrix members = points(pool, Eigen::indexing::all);
  InvertedFileIndex index{{}, Matrix(list_count, members.cols())};
  for (Index list = 0; list < list_count; ++list) {
    index.centroids.row(list) = members.row(list * members.rows() / list_count);
  }
  std::vector<Index> assignments(pool.size());
  for (int iteration = 0; iteration < iteration_count; ++iteration) {
    run.parallel_blocks(members.rows(), block_size, [&](Index first, Index size) {
      const Matrix cosines = members.middleRows(first, size) * index.centroids.transpose();
      for (Index row = 0; row < size; ++row) cosines.row(row).maxCoeff(&assignments[first + row]);
    });
    index.centroids.setZero();
    for (Index member = 0; member < members.rows(); ++member) {
      index.centroids.row(assignments[member]) += members.row(member);
    }
    normalise_rows(index.centroids);
  }
  index.lists.resize(list_count);
  for (std::size_t member = 0; member < pool.size(); ++member) {
    index.lists[assignments[member]].push_back(pool[member]);
  }
  return index;
}

/// For each inverted list, the rows of `queries` that probe it.
std::vector<std::vector<int>> assign_probes(ConstMatrixRef queries,
                                            const InvertedFileIndex& index) {
  std::vector<std::vector<int>> list_queries(index.lists.size());
  std::vector<int> order = make_index_range(std::ssize(list_queries));
  const bool is_exact = index.centroids.size() == 0;
  const Matrix cosines = is_exact ? Matrix() : Matrix(queries * index.centroids.transpose());
  for (int query = 0; query < queries.rows(); ++query) {
    if (!is_exact) {
      std::ranges::nth_element(order, order.begin() + probe_count, {},
                               [&](int list) { return std::pair(-cosines(query, list), list); });
    }
    for (const int list : std::span(order).first(is_exact ? order.size() : probe_count)) {
      list_queries[list].push_back(query);
    }
  }
  return list_queries;
}

}  // namespace

NeighborLists find_nearest_neighbors(const Matrix& points, const std::vector<int>& pool,
                                     const RunContext& run, const NeighborOptions& options) {
  const Index list_count = std::ssize(pool) * probe_count / options.exact_limit;
  const bool is_exact = list_count <= probe_count;
  const InvertedFileIndex index =
      is_exact ? build_exact_index(pool) : build_clustered_index(points, pool, list_count, run);
  std::vector<Matrix> list_points;
  list_points.reserve(index.lists.size());
  for (const auto& rows : index.lists) list_points.emplace_back(points(rows, Eigen::indexing::all));

  NeighborLists neighbors(points.rows());
  const auto search_block = [&](Index first, Index size) {
    std::vector<TopNeighbors> nearest;
    nearest.reserve(size);
    for (Index row = 0; row < size; ++row) nearest.emplace_back(first + row, options.count);
    const auto list_queries = assign_probes(points.middleRows(first, size), index);
    for (std::size_t list = 0; list < list_points.size(); ++list) {
      const std::vector<int>& query_rows = list_queries[list];
      if (query_rows.empty() || index.lists[list].empty()) continue;
      const Matrix queries = points.middleRows(first, size)(query_rows, Eigen::indexing::all);
      const Matrix cosines = queries * list_points[list].transpose();
      for (Index row = 0; row < queries.rows(); ++row) {
        nearest[query_rows[row]].add_candidates(index.lists[list], cosines.row(row).data());
      }
    }
    for (Index row = 0; row < size; ++row) neighbors[first + row] = nearest[row].to_sorted_list();
  };
  // A query probes few lists of a clustered index, so its blocks need more rows to fill a product.
  const Index block_size = is_exact ? 256 : 1024;
  run.parallel_blocks(points.rows(), block_size, search_block, "Finding nearest neighbours");
  return neighbors;
}

NeighborLists merge_neighbor_lists(const NeighborLists& lists, const std::vector<int>& row_groups,
                                   const Matrix& group_points, const RunContext& run,
                                   const NeighborOptions& options) {
  constexpr Index block_size = 256;
  if (group_points.rows() == std::ssize(lists)) return lists;
  std::vector<std::vector<int>> group_candidates(group_points.rows());
  for (std::size_t row = 0; row < lists.size(); ++row) {
    for (const Neighbor& neighbor : lists[row]) {
      group_candidates[row_groups[row]].push_back(row_groups[neighbor.row]);
    }
  }
  NeighborLists merged(group_points.rows());
  run.parallel_blocks(group_points.rows(), block_size, [&](Index first, Index size) {
    for (int group = first; group < first + size; ++group) {
      std::vector<int>& candidates = group_candidates[group];
      std::ranges::sort(candidates);
      candidates.erase(std::ranges::unique(candidates).begin(), candidates.end());
      std::vector<float> cosines;
      cosines.reserve(candidates.size());
      for (const int candidate : candidates) {
        cosines.push_back(group_points.row(group).dot(group_points.row(candidate)));
      }
      TopNeighbors nearest(group, options.count);
      nearest.add_candidates(candidates, cosines.data());
      merged[group] = nearest.to_sorted_list();
    }
  });
  return merged;
}

}  // namespace regwire
