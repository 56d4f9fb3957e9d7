#include "regwire/methods/coregulation.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "core/simd.hpp"

namespace regwire {
namespace {

using Flags = std::vector<std::uint8_t>;

REGWIRE_VECTORISED void add_flags(int* counts, const std::uint8_t* flags, Index size) {
  for (Index index = 0; index < size; ++index) counts[index] += flags[index];
}

/// Tests the Jaccard index s / (a + b - s) against 0.5 in integers, as 3 s >= a + b + margin.
REGWIRE_VECTORISED void flag_similar_sets(std::uint8_t* flags, const int* intersection_sizes,
                                          const int* set_sizes, int query_size_with_margin,
                                          Index size) {
  for (Index index = 0; index < size; ++index) {
    flags[index] =
        3 * intersection_sizes[index] >= set_sizes[index] + query_size_with_margin ? 1 : 0;
  }
}

REGWIRE_VECTORISED Index count_common_flags(const std::uint8_t* left, const std::uint8_t* right,
                                            Index size) {
  int count = 0;
  for (Index index = 0; index < size; ++index) count += left[index] & right[index];
  return count;
}

/// An inverted index of `sets` (genes x items) for Jaccard queries without a genes x genes table.
class JaccardIndex {
 public:
  /// @param is_inclusive whether an index of exactly 0.5 counts as similar
  JaccardIndex(const SparseMatrix& sets, bool is_inclusive)
      : sets_(sets),
        members_(sets.cols()),
        member_flags_(sets.cols()),
        margin_(is_inclusive ? 0 : 1) {
    // Above a density of 1/16, adding a dense row of flags is faster than visiting the members.
    constexpr Index density_divisor = 16;
    for (int gene = 0; gene < sets.rows(); ++gene) {
      set_sizes_.push_back(static_cast<int>(sets.row(gene).nonZeros()));
      for (SparseMatrix::InnerIterator item(sets, gene); item; ++item) {
        members_[item.col()].push_back(gene);
      }
    }
    for (Index item = 0; item < sets.cols(); ++item) {
      if (std::ssize(members_[item]) * density_divisor < sets.rows()) continue;
      member_flags_[item].resize(sets.rows());
      for (const int gene : members_[item]) member_flags_[item][gene] = 1;
    }
  }

  /// Sets one flag for each gene after `gene`. `intersection_sizes` is a scratch buffer.
  void flag_successors(Index gene, Flags& flags, std::vector<int>& intersection_sizes) const {
    const Index first = gene + 1;
    const Index successor_count = sets_.rows() - first;
    flags.assign(successor_count, 0);
    if (set_sizes_[gene] == 0) return;
    intersection_sizes.assign(successor_count, 0);
    for (SparseMatrix::InnerIterator item(sets_, gene); item; ++item) {
      const std::vector<int>& members = members_[item.col()];
      if (member_flags_[item.col()].empty()) {
        for (const int other : std::span(std::ranges::upper_bound(members, gene), members.end())) {
          ++intersection_sizes[other - first];
        }
      } else {
        add_flags(intersection_sizes.data(), member_flags_[item.col()].data() + first,
                  successor_count);
      }
    }
    flag_similar_sets(flags.data(), intersection_sizes.data(), set_sizes_.data() + first,
                      set_sizes_[gene] + margin_, successor_count);
  }

 private:
  const SparseMatrix& sets_;
  std::vector<int> set_sizes_;
  std::vector<std::vector<int>> members_;
  std::vector<Flags> member_flags_;
  int margin_;
};

using SuccessorMarker = std::function<void(Index gene, Flags& flags, std::vector<int>& scratch)>;

OverlapCounts count_gene_pairs(const SparseMatrix& network, const SuccessorMarker& mark_successors,
                               const RunContext& run) {
  constexpr Index block_size = 64;
  const JaccardIndex regulators(network, false);
  const Index gene_count = network.rows();
  std::vector<OverlapCounts> gene_counts(gene_count);
  const auto count_block = [&](Index first, Index size) {
    Flags selected;
    Flags marked;
    std::vector<int> scratch;
    for (Index gene = first; gene < first + size; ++gene) {
      regulators.flag_successors(gene, selected, scratch);
      mark_successors(gene, marked, scratch);
      const Index pair_count = gene_count - gene - 1;
      gene_counts[gene] = {pair_count, count_common_flags(marked.data(), marked.data(), pair_count),
                           count_common_flags(selected.data(), selected.data(), pair_count),
                           count_common_flags(marked.data(), selected.data(), pair_count)};
    }
  };
  run.parallel_blocks(gene_count, block_size, count_block, "Comparing pairs of genes");
  OverlapCounts total;
  for (const OverlapCounts& counts : gene_counts) {
    total.population_count += counts.population_count;
    total.marked_count += counts.marked_count;
    total.selected_count += counts.selected_count;
    total.overlap_count += counts.overlap_count;
  }
  return total;
}

}  // namespace

OverlapCounts count_coregulated_links(const SparseMatrix& network, const SparseMatrix& links,
                                      const RunContext& run) {
  const auto mark_successors = [&](Index gene, Flags& flags, std::vector<int>& /*scratch*/) {
    flags.assign(links.rows() - gene - 1, 0);
    for (SparseMatrix::InnerIterator link(links, gene); link; ++link) {
      if (link.col() > gene) flags[link.col() - gene - 1] = 1;
    }
  };
  return count_gene_pairs(network, mark_successors, run);
}

OverlapCounts count_coregulated_terms(const SparseMatrix& network, const SparseMatrix& terms,
                                      const RunContext& run) {
  const JaccardIndex term_index(terms, true);
  return count_gene_pairs(network, std::bind_front(&JaccardIndex::flag_successors, &term_index),
                          run);
}

}  // namespace regwire
