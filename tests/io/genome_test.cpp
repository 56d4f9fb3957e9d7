#include <gmock/gmock.h>

#include "io/genome/chromosome_names.hpp"
#include "io/genome/fasta.hpp"
#include "io/genome/motifs.hpp"
#include "io/genome/peaks.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

TEST(ChromosomeMatcher, ReconcilesPrefixesAndNumeralsOnlyWhereUnambiguous) {
  const ChromosomeMatcher yeast({"chrI", "chrIX", "chrX", "chrM"});
  EXPECT_EQ(yeast.find("1").value().index, 0);
  EXPECT_EQ(yeast.find("chr10").value().index, 2);
  EXPECT_EQ(yeast.find("Mito").value().index, 3);
  EXPECT_EQ(ChromosomeMatcher({"10", "X"}).find("chrX").value().index, 1);
  EXPECT_FALSE(ChromosomeMatcher({"chr1", "chrX"}).find("10"));
  EXPECT_FALSE(ChromosomeMatcher({"chr1", "Chr1"}).find("1"));
}

/// Mutates valid files at random. A reader must return valid records or throw an InputError.
TEST(GenomeReaders, MutatedFilesAreReadOrRejected) {
  const Names seeds{
      ">chr1 x\nACGTN\nacgt\n>2\nAC\n",
      ("##sequence-region c 1 90\n"
       "c\t.\tgene\t5\t60\t.\t-\t.\tID=g;Name=n\nc\t.\tCDS\t5\t60\t.\t-\t0\tParent=g\n"),
      "c\t.\texon\t5\t60\t.\t+\t.\tgene_id \"g\"; gene_name \"n\";\n",
      "c\t5\t60\tn\t0\t+\nc:1-9\n",
      ">M1\tA::B\nA [ 1 2 ]\nC [ 0 1 ]\nG [ 3 0 ]\nT [ 0 1 ]\n",
      "MOTIF M1 A\nletter-probability matrix: alength= 4 w= 1 nsites= 9\n0.1 0.2 0.3 0.4\n",
      "AC M1\nID A\nP0 A C G T\n01 1 2 3 4 N\n//\n"};
  const std::string_view alphabet = "\t\n :;=\">-+.019eAN/";
  testing::Scratch scratch;
  const RunContext run({.threads = 1});
  const std::vector<std::function<void(const std::string&)>> readers{
      [&](const std::string& path) {
        read_fasta(path, run,
                   [](const std::string& name, std::string_view) { EXPECT_FALSE(name.empty()); });
      },
      [&](const std::string& path) {
        for (const AnnotatedGene& gene : read_annotation(path, run).genes)
          EXPECT_TRUE(0 <= gene.interval.start && gene.interval.start <= gene.interval.end);
      },
      [&](const std::string& path) {
        for (const Peak& peak : read_peaks(path, run))
          EXPECT_TRUE(0 <= peak.interval.start && peak.interval.start <= peak.interval.end);
      },
      [](const std::string& path) {
        for (const MotifRecord& motif : read_motifs(path))
          EXPECT_TRUE(motif.frequencies.rowwise().sum().isOnes(1e-4F));
      }};
  Random random(1, "genome readers");
  Index read_count = 0;
  for (int trial = 0; trial < 1500; ++trial) {
    std::string text = seeds[trial % seeds.size()];
    for (Index edit = random.draw_index(4); edit >= 0; --edit) {
      text.replace(random.draw_index(std::ssize(text)), random.draw_index(4), random.draw_index(3),
                   alphabet[random.draw_index(std::ssize(alphabet))]);
    }
    const std::string path = scratch.write("input", text);
    for (const auto& read : readers) {
      try {
        read(path);
        ++read_count;
      } catch (const InputError& error) {
        EXPECT_THAT(error.what(), ::testing::HasSubstr(path));
      }
    }
  }
  EXPECT_GT(read_count, 300);
}

}  // namespace
}  // namespace regwire
