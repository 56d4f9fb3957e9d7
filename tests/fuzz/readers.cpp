// A libFuzzer target for the readers: see tests/fuzz/run.

#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "io/genome/annotation.hpp"
#include "io/genome/fasta.hpp"
#include "io/genome/motifs.hpp"
#include "io/genome/peaks.hpp"
#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/io/expression.hpp"
#include "regwire/io/network.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

void check_invariant(bool condition) {
  if (!condition) std::abort();
}

void fuzz_expression(const std::string& path, const RunContext& run) {
  ReadLog log;
  const Expression expression = read_expression(path, {}, log, run);
  std::visit(
      [&](const auto& values) {
        check_invariant(values.rows() == std::ssize(expression.genes) && values.rows() > 0);
        check_invariant(values.cols() == std::ssize(expression.samples) && values.cols() > 0);
      },
      expression.values);
  for (const AlternativeNames& alternative : expression.alternative_gene_names) {
    check_invariant(alternative.names.size() == expression.genes.size());
  }
}

void fuzz_network(const std::string& path, const RunContext& run) {
  ReadLog log;
  const Network network = read_network(path, {}, {"a", "b"}, log, run);
  for (const Edge& edge : network.edges) {
    check_invariant(!network.sources.at(edge.source).empty());
    check_invariant(!network.targets.at(edge.target).empty());
    check_invariant(std::abs(edge.sign) <= 1 && std::isfinite(edge.confidence));
  }
}

void fuzz_table(const std::string& path, const RunContext& /*run*/) {
  ReadLog log;
  const Table table = read_table(path, log);
  for (const Column& column : table.columns) {
    const auto numbers = parse_numbers(column);
    check_invariant(!numbers || std::ssize(*numbers) == table.rows());
  }
}

void fuzz_names(const std::string& path, const RunContext& /*run*/) {
  ReadLog log;
  for (const std::string& name : read_names(path, log)) check_invariant(!name.empty());
}

void check_interval(const GenomicInterval& interval) {
  check_invariant(interval.start >= 0 && interval.start <= interval.end);
}

void fuzz_fasta(const std::string& path, const RunContext& run) {
  read_fasta(path, run, [](const std::string& /*name*/, std::string_view sequence) {
    check_invariant(!sequence.contains('\n'));
  });
}

void fuzz_annotation(const std::string& path, const RunContext& run) {
  for (const AnnotatedGene& gene : read_annotation(path, run).genes) check_interval(gene.interval);
}

void fuzz_peaks(const std::string& path, const RunContext& run) {
  for (const Peak& peak : read_peaks(path, run)) check_interval(peak.interval);
}

void fuzz_motifs(const std::string& path, const RunContext& /*run*/) {
  for (const MotifRecord& motif : read_motifs(path)) {
    check_invariant(motif.frequencies.cols() == 4 && motif.frequencies.allFinite());
  }
}

/// The only exception that a reader may throw is an InputError that names the input.
void run_reader(void (*fuzz_reader)(const std::string&, const RunContext&),
                const std::string& path) {
  static const RunContext run({.threads = 1});
  try {
    fuzz_reader(path, run);
  } catch (const InputError& error) {
    check_invariant(std::string_view(error.what()).contains(path));
  }
}

}  // namespace
}  // namespace regwire

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer requires this name.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace regwire;
  static regwire::testing::Scratch directory;
  const std::string_view content(reinterpret_cast<const char*>(data), size);
  // The names beside the input let it be a Matrix Market file too.
  directory.write("genes.tsv", "a\nb\n");
  directory.write("barcodes.tsv", "x\ny\nz\n");
  const std::string path = directory.write("matrix", content);
  for (const auto fuzz_reader : {fuzz_expression, fuzz_network, fuzz_table, fuzz_names, fuzz_fasta,
                                 fuzz_annotation, fuzz_peaks, fuzz_motifs}) {
    run_reader(fuzz_reader, path);
  }
  // The input as the gene list of a valid matrix.
  directory.write("10x/genes.tsv", content);
  directory.write("10x/barcodes.tsv", "x\n");
  directory.write("10x/matrix.mtx",
                  "%%MatrixMarket matrix coordinate real general\n2 1 1\n1 1 1\n");
  run_reader(fuzz_expression, directory.path("10x"));
  return 0;
}
