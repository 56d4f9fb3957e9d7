#include "commands/simulate/count_files.hpp"

#include <array>
#include <atomic>

#include <fmt/compile.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

namespace regwire {

void add_count_files(const ExpressionModel& model, double depth, const Names& genes,
                     const Names& cells, Result& result, const RunContext& run) {
  constexpr Index block_size = 32;  // Each block has a random stream, so this affects the values.
  constexpr std::size_t max_line_length = 48;
  std::vector<std::string> blocks((cells.size() + block_size - 1) / block_size);
  std::atomic<Index> entry_count = 0;
  const auto draw_block = [&](Index first, Index size) {
    std::string text;
    draw_counts(model, first, size, depth, run.seed(), [&](Index cell, const auto& counts) {
      std::array<char, max_line_length> line{};
      for (const auto [gene, count] : counts) {
        text.append(line.data(), fmt::format_to(line.data(), FMT_COMPILE("{} {} {}\n"), gene + 1,
                                                cell + 1, count));
      }
      entry_count += std::ssize(counts);
    });
    text.shrink_to_fit();
    blocks[first / block_size] = std::move(text);
  };
  run.parallel_blocks(std::ssize(cells), block_size, draw_block, "Simulating counts");

  std::string& matrix = result.files["matrix.mtx"];
  matrix = fmt::format("%%MatrixMarket matrix coordinate integer general\n{} {} {}\n", genes.size(),
                       cells.size(), entry_count.load());
  std::size_t byte_count = matrix.size();
  for (const std::string& block : blocks) byte_count += block.size();
  matrix.reserve(byte_count);
  for (std::string& block : blocks) matrix += std::exchange(block, {});

  for (const std::string& gene : genes) {
    result.files["features.tsv"] += fmt::format("{0}\t{0}\tGene Expression\n", gene);
  }
  result.files["barcodes.tsv"] = fmt::format("{}\n", fmt::join(cells, "\n"));
  result.record.set("nonzero_counts", entry_count.load());
}

}  // namespace regwire
