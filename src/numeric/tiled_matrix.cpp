#include "numeric/tiled_matrix.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <span>

#include "core/indices.hpp"
#include "core/simd.hpp"

namespace regwire {
namespace {

/// A panel row fills four AVX-512 or eight AVX2 registers, and much of a tile stays in L1 cache.
constexpr Index panel_width = 64;
constexpr Index genes_per_tile = 256;
constexpr Index cells_per_block = 256;

struct alignas(64) PanelRow {
  std::array<float, panel_width> lanes{};
};

/// Sparse lines, which are cells or genes. Each has its entries at [starts[line], ends[line]).
struct Tile {
  const int* starts;
  const int* ends;
  const int* indices;
  const float* values;

  /// A tile's entries are not contiguous, so the hardware prefetcher misses them.
  void prefetch(int line) const {
    for (Index entry = starts[line]; entry < ends[line]; entry += 16) {
      __builtin_prefetch(indices + entry);
      __builtin_prefetch(values + entry);
    }
  }
};

/// One tile of genes, cell by cell.
Tile get_cell_lines(const SparseSamples& values, const TileStarts& starts, Index tile) {
  return {&starts(tile, 0), &starts(tile + 1, 0), values.innerIndexPtr(), values.valuePtr()};
}

/// Adds to the sum of each of `lines` the rows of `panel`, weighted by the line's entries.
REGWIRE_VECTORISED void add_products(Tile tile, std::span<const int> lines,
                                     const PanelRow* __restrict panel, PanelRow* __restrict sums) {
  for (std::size_t index = 0; index < lines.size(); ++index) {
    if (index + 2 < lines.size()) tile.prefetch(lines[index + 2]);
    PanelRow sum = sums[index];
    for (int entry = tile.starts[lines[index]], end = tile.ends[lines[index]]; entry < end;
         ++entry) {
      const PanelRow& weights = panel[tile.indices[entry]];
      const float value = tile.values[entry];
      // Otherwise GCC fuses or vectorises this loop instead of the next, which is ten times slower.
      asm("");
      for (Index lane = 0; lane < panel_width; ++lane) {
        sum.lanes[lane] += value * weights.lanes[lane];
      }
    }
    sums[index] = sum;
  }
}

/// Some cells of a tile, gene by gene. A sum then stays in registers, which outweighs the
/// transposition.
class GeneLines {
 public:
  GeneLines(Tile tile, std::span<const int> cells) : starts_(genes_per_tile + 2) {
    const auto for_each_entry = [&](const auto& visit) {
      for (int index = 0; index < std::ssize(cells); ++index) {
        if (index + 4 < std::ssize(cells)) tile.prefetch(cells[index + 4]);
        for (int entry = tile.starts[cells[index]], end = tile.ends[cells[index]]; entry < end;
             ++entry) {
          visit(static_cast<unsigned>(tile.indices[entry]) % genes_per_tile, index,
                tile.values[entry]);
        }
      }
    };
    // Counts are offset by 2, so that the fill pass leaves each gene's start at the gene's index.
    for_each_entry([&](Index gene, int /*cell*/, float /*value*/) { ++starts_[gene + 2]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    cells_.resize(starts_.back());
    values_.resize(starts_.back());
    for_each_entry([&](Index gene, int cell, float value) {
      const int destination = starts_[gene + 1]++;
      cells_[destination] = cell;
      values_[destination] = value;
    });
  }

  [[nodiscard]] Tile tile() const {
    return {starts_.data(), &starts_[1], cells_.data(), values_.data()};
  }

 private:
  std::vector<int> starts_;
  Eigen::VectorXi cells_;
  Vector values_;
};

}  // namespace

TiledMatrix::TiledMatrix(SparseSamples values, const RunContext& run)
    : values_(std::move(values)),
      tile_starts_((values_.rows() + genes_per_tile - 1) / genes_per_tile + 1, values_.cols()) {
  const int* rows = values_.innerIndexPtr();
  const int* starts = values_.outerIndexPtr();
  run.parallel_blocks(values_.cols(), cells_per_block, [&](Index first, Index size) {
    for (Index cell = first; cell < first + size; ++cell) {
      const int* entry = rows + starts[cell];
      for (Index tile = 0; tile <= tile_count(); ++tile) {
        entry = std::lower_bound(entry, rows + starts[cell + 1], tile * genes_per_tile);
        tile_starts_(tile, cell) = static_cast<int>(entry - rows);
      }
    }
  });
}

Matrix TiledMatrix::multiply_gene_weights(ConstMatrixRef weights, const RunContext& run) const {
  const std::vector<int> cells = make_index_range(values_.cols());
  Matrix result(std::ssize(cells), weights.cols());
  std::vector<PanelRow> by_gene(values_.rows());
  for (Index column = 0; column < weights.cols(); column += panel_width) {
    const Index width = std::min(panel_width, weights.cols() - column);
    for (Index index = 0; index < values_.rows(); ++index) {
      std::copy_n(weights.row(index).data() + column, width, by_gene[index].lanes.begin());
    }
    run.parallel_blocks(std::ssize(cells), cells_per_block, [&](Index first, Index size) {
      std::vector<PanelRow> by_cell(size);
      for (Index tile = 0; tile < tile_count(); ++tile) {
        add_products(get_cell_lines(values_, tile_starts_, tile),
                     std::span(cells).subspan(first, size), by_gene.data(), by_cell.data());
      }
      for (Index index = 0; index < size; ++index) {
        std::copy_n(by_cell[index].lanes.begin(), width, &result(first + index, column));
      }
    });
  }
  return result;
}

Matrix TiledMatrix::multiply_sample_weights(ConstMatrixRef weights, const RunContext& run) const {
  const std::vector<int> cells = make_index_range(values_.cols());
  const Index panel_count = (weights.cols() + panel_width - 1) / panel_width;
  std::vector<PanelRow> by_gene(panel_count * values_.rows());
  std::vector<PanelRow> by_cell(panel_count * cells_per_block);
  const std::vector<int> tile_genes = make_index_range(genes_per_tile);
  for (Index first = 0; first < std::ssize(cells); first += cells_per_block) {
    const Index size = std::min(cells_per_block, std::ssize(cells) - first);
    run.parallel_for(panel_count, [&](Index panel) {
      const Index column = panel * panel_width;
      for (Index index = 0; index < size; ++index) {
        std::copy_n(weights.row(first + index).data() + column,
                    std::min(panel_width, weights.cols() - column),
                    by_cell[panel * cells_per_block + index].lanes.begin());
      }
    });
    run.parallel_blocks(values_.rows(), genes_per_tile, [&](Index first_gene, Index gene_count) {
      const GeneLines lines(get_cell_lines(values_, tile_starts_, first_gene / genes_per_tile),
                            std::span(cells).subspan(first, size));
      for (Index panel = 0; panel < panel_count; ++panel) {
        add_products(lines.tile(), std::span(tile_genes).first(gene_count),
                     &by_cell[panel * cells_per_block],
                     &by_gene[panel * values_.rows() + first_gene]);
      }
    });
  }
  Matrix result(values_.rows(), weights.cols());
  for (Index column = 0; column < weights.cols(); column += panel_width) {
    const PanelRow* panel = &by_gene[column / panel_width * values_.rows()];
    for (Index index = 0; index < values_.rows(); ++index) {
      std::copy_n(panel[index].lanes.begin(), std::min(panel_width, weights.cols() - column),
                  &result(index, column));
    }
  }
  return result;
}

}  // namespace regwire
