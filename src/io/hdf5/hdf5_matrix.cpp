#include "io/hdf5/hdf5_matrix.hpp"

#include <algorithm>
#include <numeric>
#include <optional>
#include <span>

#include <fmt/format.h>

#include "io/expression/cell_source.hpp"
#include "io/hdf5/array_reader.hpp"
#include "io/huge_pages.hpp"
#include "io/limits.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

constexpr Index values_per_read = 1 << 22;

/// The three arrays of a compressed sparse matrix, validated against its shape.
struct SparseArrays {
  ArrayReader indices;
  ArrayReader data;
  std::vector<std::int64_t> offsets;
  Index index_bound;  ///< The length of the minor axis.

  /// @throws InputError unless every index is in [0, `index_bound`)
  void read_indices(Index first, std::span<int> output) const {
    if (output.empty()) return;
    indices.read_range(first, output);
    const Eigen::Map<const Eigen::ArrayXi> values(output.data(), std::ssize(output));
    const int min_index = values.minCoeff();
    const int max_index = values.maxCoeff();
    if (min_index >= 0 && max_index < index_bound) return;
    throw InputError(fmt::format("'{}' is corrupt: it contains the index {}, outside 0 to {}",
                                 indices.name(), min_index < 0 ? min_index : max_index,
                                 index_bound - 1));
  }
};

/// Returns nothing for a dense matrix.
std::optional<SparseArrays> open_sparse_arrays(const Hdf5Matrix& matrix) {
  const Hdf5Lock lock;
  if (!matrix.node.is_group()) return std::nullopt;
  const bool is_cell_major = matrix.major_axis == MajorAxis::cells;
  const auto [gene_count, cell_count] = matrix.shape;
  const Index major_count = is_cell_major ? cell_count : gene_count;
  const Hdf5Node indptr = matrix.node.open_member("indptr");
  if (indptr.get_length() != major_count + 1) {
    throw InputError(fmt::format("'{}' indexes {} {}, but {} are named", indptr.name(),
                                 indptr.get_length() - 1, is_cell_major ? "cells" : "genes",
                                 major_count));
  }
  SparseArrays arrays{
      ArrayReader(matrix.node.open_member("indices")), ArrayReader(matrix.node.open_member("data")),
      std::vector<std::int64_t>(major_count + 1), is_cell_major ? gene_count : cell_count};
  indptr.read_hyperslab({0}, {major_count + 1}, H5T_NATIVE_INT64, arrays.offsets.data());
  const Index entry_count = arrays.data.length();
  if (arrays.offsets.front() != 0 || !std::ranges::is_sorted(arrays.offsets) ||
      arrays.offsets.back() != entry_count || arrays.indices.length() != entry_count) {
    throw InputError(fmt::format("'{}' is corrupt: its indptr, indices and {} values do not agree",
                                 matrix.node.name(), entry_count));
  }
  return arrays;
}

class Hdf5CellSource : public CellSource {
 public:
  Hdf5CellSource(SparseArrays arrays, std::string path)
      : arrays_(std::move(arrays)), path_(std::move(path)) {}

  [[nodiscard]] Index row_count() const override { return arrays_.index_bound; }
  [[nodiscard]] Index cell_count() const override { return std::ssize(arrays_.offsets) - 1; }

  [[nodiscard]] SparseBlock read_block(Index first_cell, Index cell_count) const override try {
    const auto offsets = std::span(arrays_.offsets).subspan(first_cell, cell_count + 1);
    const Index entry_count = offsets.back() - offsets.front();
    check_entry_count(entry_count);
    SparseBlockStorage block{.rows = std::vector<int>(entry_count),
                             .values = std::vector<float>(entry_count)};
    for (const std::int64_t offset : offsets.subspan(1)) {
      block.starts.push_back(static_cast<int>(offset - offsets.front()));
    }
    arrays_.read_indices(offsets.front(), block.rows);
    arrays_.data.read_range(offsets.front(), block.values);
    return to_sparse_block(std::move(block));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", path_, error.what()));
  }

 private:
  SparseArrays arrays_;
  std::string path_;
};

/// Calls `read_block(first, size)` on consecutive ranges that cover `count`, and reports progress.
template <typename BlockFunction>
void read_in_blocks(Index count, Index block_size, const RunContext& run,
                    const BlockFunction& read_block) {
  for (Index first = 0; first < count; first += block_size) {
    run.report_progress({cell_reading_stage, first, count});
    read_block(first, std::min(block_size, count - first));
  }
  run.report_progress({cell_reading_stage, count, count});
}

/// Transposes while reading. The indices are read twice, so that the matrix is stored only once.
void read_gene_major(const SparseArrays& arrays, SparseSamples& result, const RunContext& run) {
  const Index entry_count = arrays.data.length();
  const Index block_size = std::min(arrays.indices.align_to_chunks(values_per_read), entry_count);
  std::vector<int> cells(block_size);
  std::vector<float> values(block_size);
  int* cell_offsets = result.outerIndexPtr();
  read_in_blocks(entry_count, block_size, run, [&](Index first, Index size) {
    arrays.read_indices(first, std::span(cells).first(size));
    for (Index index = 0; index < size; ++index) ++cell_offsets[cells[index] + 1];
  });
  std::partial_sum(cell_offsets, cell_offsets + result.cols() + 1, cell_offsets);
  std::vector<int> next_entries(cell_offsets, cell_offsets + result.cols());
  int gene = 0;
  read_in_blocks(entry_count, block_size, run, [&](Index first, Index size) {
    arrays.read_indices(first, std::span(cells).first(size));
    arrays.data.read_range(first, std::span(values).first(size));
    for (Index index = 0; index < size; ++index) {
      while (first + index >= arrays.offsets[gene + 1]) ++gene;
      const int entry = next_entries[cells[index]]++;
      if (entry >= cell_offsets[cells[index] + 1])
        throw InputError("the file changed while it was read");
      result.innerIndexPtr()[entry] = gene;
      result.valuePtr()[entry] = values[index];
    }
  });
}

/// Reads straight into `result`, in parallel.
void read_cell_major(const SparseArrays& arrays, SparseSamples& result, const RunContext& run) {
  constexpr Index values_per_task = 1 << 19;  // One huge page.
  const Index entry_count = arrays.data.length();
  std::ranges::copy(arrays.offsets, result.outerIndexPtr());
  // The library reads under its lock, so each task first takes its page faults outside it.
  const auto prefault = [](auto values) {
    touch_pages(values.data(), values.size_bytes());
    return values;
  };
  run.parallel_blocks(
      entry_count, arrays.indices.align_to_chunks(values_per_task),
      [&](Index first, Index size) {
        arrays.read_indices(first, prefault(std::span(result.innerIndexPtr() + first, size)));
      },
      cell_reading_stage);
  run.parallel_blocks(
      entry_count, arrays.data.align_to_chunks(values_per_task),
      [&](Index first, Index size) {
        arrays.data.read_range(first, prefault(std::span(result.valuePtr() + first, size)));
      },
      cell_reading_stage);
}

/// Returns `cell_count` cells x all genes.
Matrix read_dense_block(const Hdf5Matrix& matrix, Index first_cell, Index cell_count) {
  const Index gene_count = matrix.shape.gene_count;
  check_dense_size(matrix.node.name(), gene_count, cell_count);
  if (matrix.major_axis == MajorAxis::cells) {
    Matrix block(cell_count, gene_count);
    matrix.node.read_hyperslab({first_cell, 0}, {cell_count, gene_count}, H5T_NATIVE_FLOAT,
                               block.data());
    return block;
  }
  Matrix block(gene_count, cell_count);
  matrix.node.read_hyperslab({0, first_cell}, {gene_count, cell_count}, H5T_NATIVE_FLOAT,
                             block.data());
  return block.transpose();
}

/// Builds a sparse matrix from dense blocks of cells, without storing all entries twice.
class SparseMatrixBuilder {
 public:
  SparseMatrixBuilder(Index gene_count, Index cell_count) : result_(gene_count, cell_count) {}

  /// @param cells cells x genes
  void append_cells(const Matrix& cells) {
    const Index block_entry_count = (cells.array() != 0).count();
    check_entry_count(entry_count_ + block_entry_count);
    Block& block = blocks_.emplace_back();
    block.genes.reserve(block_entry_count);
    block.values.reserve(block_entry_count);
    for (Index cell = 0; cell < cells.rows(); ++cell) {
      for (int gene = 0; gene < cells.cols(); ++gene) {
        if (cells(cell, gene) == 0) continue;
        block.genes.push_back(gene);
        block.values.push_back(cells(cell, gene));
      }
      result_.outerIndexPtr()[++cell_count_] =
          static_cast<int>(entry_count_ + std::ssize(block.genes));
    }
    entry_count_ += block_entry_count;
  }

  SparseSamples build_matrix() {
    result_.resizeNonZeros(entry_count_);
    // In reverse order, since the allocator can release only the end of its heap.
    for (; !blocks_.empty(); blocks_.pop_back()) {
      entry_count_ -= std::ssize(blocks_.back().genes);
      std::ranges::copy(blocks_.back().genes, result_.innerIndexPtr() + entry_count_);
      std::ranges::copy(blocks_.back().values, result_.valuePtr() + entry_count_);
    }
    return std::move(result_);
  }

 private:
  struct Block {
    std::vector<int> genes;
    std::vector<float> values;
  };

  SparseSamples result_;
  std::vector<Block> blocks_;
  Index cell_count_ = 0;
  Index entry_count_ = 0;
};

std::variant<Matrix, SparseSamples> read_dense_dataset(const Hdf5Matrix& matrix,
                                                       const RunContext& run) {
  const Hdf5Lock lock;
  const auto [gene_count, cell_count] = matrix.shape;
  const int cell_axis = matrix.major_axis == MajorAxis::cells ? 0 : 1;
  const std::vector<Index> stored_shape = matrix.node.get_shape(2);
  if (stored_shape[cell_axis] != cell_count || stored_shape[1 - cell_axis] != gene_count) {
    throw InputError(fmt::format(
        "'{}' has {} genes x {} cells, but {} genes and {} cells are named", matrix.node.name(),
        stored_shape[1 - cell_axis], stored_shape[cell_axis], gene_count, cell_count));
  }
  Matrix dense;
  std::optional<SparseMatrixBuilder> sparse;
  // Blocks of whole chunks, so that none is decompressed twice.
  const Index chunk_length = matrix.node.get_chunk_length(cell_axis);
  const Index block_size =
      std::max<Index>(1, values_per_read / gene_count / chunk_length) * chunk_length;
  read_in_blocks(cell_count, block_size, run, [&](Index first, Index size) {
    const Matrix cells = read_dense_block(matrix, first, size);
    if (first == 0 && 2 * (cells.array() != 0).count() < cells.size()) {
      sparse.emplace(gene_count, cell_count);
    } else if (first == 0) {
      check_dense_size(matrix.node.name(), gene_count, cell_count);
      dense.resize(gene_count, cell_count);
    }
    if (sparse) {
      sparse->append_cells(cells);
    } else {
      dense.middleCols(first, size) = cells.transpose();
    }
  });
  if (sparse) return sparse->build_matrix();
  return dense;
}

}  // namespace

std::variant<Matrix, SparseSamples> read_hdf5_matrix(const Hdf5Matrix& matrix,
                                                     const RunContext& run) {
  const std::optional<SparseArrays> arrays = open_sparse_arrays(matrix);
  if (!arrays) return read_dense_dataset(matrix, run);
  const Index entry_count = arrays->data.length();
  check_entry_count(entry_count);
  SparseSamples result(matrix.shape.gene_count, matrix.shape.cell_count);
  result.resizeNonZeros(entry_count);
  request_huge_pages(result.innerIndexPtr(), entry_count * sizeof(int));
  request_huge_pages(result.valuePtr(), entry_count * sizeof(float));
  if (matrix.major_axis == MajorAxis::genes) {
    read_gene_major(*arrays, result, run);
  } else {
    read_cell_major(*arrays, result, run);
  }
  return result;
}

std::shared_ptr<const CellSource> open_cell_source(const Hdf5Matrix& matrix, Index min_entry_count,
                                                   const std::string& path) {
  if (matrix.major_axis != MajorAxis::cells) return nullptr;
  std::optional<SparseArrays> arrays = open_sparse_arrays(matrix);
  if (!arrays || arrays->data.length() < min_entry_count) return nullptr;
  return std::make_shared<Hdf5CellSource>(std::move(*arrays), path);
}

}  // namespace regwire
