#include "regwire/preprocess/preprocess.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/name_matching.hpp"
#include "regwire/core/errors.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::FloatNear;
using ::testing::HasSubstr;
using ::testing::Pointwise;

class Preprocess : public ::testing::Test {
 protected:
  Dataset preprocess_text(std::string_view expression, std::string_view prior = "") {
    input.expression = scratch.write("e.csv", expression);
    if (!prior.empty()) input.prior = {scratch.write("p.csv", prior)};
    result = preprocess(input, context);
    return result.dataset;
  }

  [[nodiscard]] Names format_dropped() const {
    Names rows;
    for (const DroppedItem& item : result.diagnostics.dropped) {
      rows.push_back(fmt::format("{} {}{}: {}", item.kind, item.name, item.target, item.reason));
    }
    return rows;
  }

  static void expect_values(const Matrix& values, const std::vector<float>& expected) {
    EXPECT_THAT(std::vector<float>(values.data(), values.data() + values.size()),
                Pointwise(FloatNear(1e-5F), expected));
  }

  static void expect_values(const ExpressionMatrix& values, const std::vector<float>& expected) {
    expect_values(values.dense(), expected);
  }

  testing::Scratch scratch;
  RunContext context{{.threads = 1}};
  InputOptions input;
  PreprocessedData result;
};

constexpr const char* three_genes = ",s1,s2,s3\nc,5,6,8\na,1,2,4\nb,-3,0,3\n";

TEST_F(Preprocess, JoinsByNameAndSortsBothAxes) {
  const Dataset data = preprocess_text(
      three_genes, "tf,target,weight\nZ,c,-2\nA,b,1\nA,gone,1\nZ,a,0.5\nQ,gone,1\n");
  EXPECT_THAT(data.genes, ElementsAre("a", "b", "c"));
  EXPECT_THAT(data.tfs, ElementsAre("A", "Z"));
  EXPECT_THAT(data.tf_rows, ElementsAre(0, -1));
  expect_values(data.expression, {1, 2, 4, -3, 0, 3, 5, 6, 8});
  expect_values(data.priors[0].confidences, {0, 0.5, 1, 0, 0, 2});
  expect_values(data.signs, {0, 1, 1, 0, 0, -1});
  EXPECT_THAT(format_dropped(),
              ElementsAre("tf Q: has no usable target", "edge Agone: its target is not measured",
                          "edge Qgone: its target is not measured"));
}

TEST_F(Preprocess, PoolsPriorsWithTheSignsThatNoneContradicts) {
  input.prior = {scratch.write("1", "T,a,+\nT,b,+\n"), scratch.write("2", "T,b,-\nT,a,?\nU,c,-\n")};
  const Dataset data = preprocess_text(three_genes);
  expect_values(data.pattern, {1, 0, 1, 0, 0, 1});
  expect_values(data.signs, {1, 0, 0, 0, 0, -1});
  EXPECT_EQ(data.signs.nonZeros(), 3);
}

TEST_F(Preprocess, DetectsOrientationOrWarns) {
  const char* transposed = ",c,a,b\ns1,5,1,-3\ns2,6,2,0\n";
  EXPECT_THAT(preprocess_text(transposed).genes, ElementsAre("s1", "s2"));
  EXPECT_THAT(result.diagnostics.warnings, Contains(HasSubstr("genes-in-columns")));
  input.tfs = scratch.write("tfs", "b\nunknown\n");
  const Dataset data = preprocess_text(transposed);
  EXPECT_THAT(data.tfs, ElementsAre("b"));
  expect_values(data.expression, {1, 2, -3, 0, 5, 6});
  input.tfs = {};
  EXPECT_THAT(preprocess_text("c,a,b\n5.5,1,-3\n6,2,0\n", "T,a\n").samples,
              ElementsAre("sample_1", "sample_2"));
  EXPECT_THAT([&] { preprocess_text(",a,b\na,1,2\nb,3,5\n", "T,a\nT,b\n"); },
              fails_with<InputError>("`orientation`"));
}

TEST_F(Preprocess, NormalisesCountsAndLogsOnlyWhatIsUnlogged) {
  const Dataset counts = preprocess_text(",s1,s2\na,50,400\nb,150,400\nrare,0,0\n");
  EXPECT_EQ(result.settings.transform, Transform::counts);
  expect_values(counts.expression,
                {std::log2(101.F), std::log2(201.F), std::log2(301.F), std::log2(201.F)});
  EXPECT_THAT(format_dropped(), ElementsAre(HasSubstr("gene rare: is barely detected")));
  expect_values(preprocess_text(",s1,s2\na,0.5,127\nb,1023,3\n").expression,
                {std::log2(1.5F), 7, 10, 2});
  expect_values(preprocess_text(",s1,s2\na,0,12\nb,15,3\n").expression, {0, 12, 15, 3});
  expect_values(preprocess_text(",s1,s2\na,-100,100\nb,300,-300\n").expression,
                {-100, 100, 300, -300});
  input.transform = Transform::none;
  expect_values(preprocess_text(",s1,s2\na,50,400\n").expression, {50, 400});
  input.transform = Transform::log;
  EXPECT_THAT([&] { preprocess_text(",s1,s2\na,-3,2\nb,4,-2\n"); },
              fails_with<InputError>("negative"));
}

TEST_F(Preprocess, MeasuresDepthByTheTypicalGeneAndNotTheTotal) {
  std::string text = ",s1,s2\nabundant,1000000,10\n";
  for (int gene = 0; gene < 60; ++gene)
    text += fmt::format("g{},{},{}\n", gene, 10 + gene, 40 + 4 * gene);
  const Dataset data = preprocess_text(text);
  EXPECT_THAT(data.genes, ElementsAre("abundant"));
  expect_values(data.expression, {std::log2(2000001.F), std::log2(6.F)});
}

TEST_F(Preprocess, ImputesGeneMeansAndDropsSparseRows) {
  input.data_type = DataType::bulk;
  const Dataset data =
      preprocess_text(",s1,s2,s3,s4\na,1,NA,4,\nb,-Inf,,2,\nc,-1,0,1,\nflat,2,2,NA,\n");
  expect_values(data.expression, {1, 2.5, 4, -1, 0, 1});
  EXPECT_THAT(format_dropped(), ElementsAre("gene b: is missing in more than half of the samples",
                                            "gene flat: is constant", "sample s4: has no values"));
}

TEST_F(Preprocess, KeepsASingleColumnOfFoldChanges) {
  expect_values(preprocess_text("gene,logFC\na,0\nb,-2\nc,1.5\n", "T,b\n").expression,
                {0, -2, 1.5});
}

TEST_F(Preprocess, MergesRepeatedGenesButNeverTwoCases) {
  const Dataset data = preprocess_text(",s,s\ndl,1,2\nDl,7,9\ndl,2,5\n", "T,dl\nT,DL\n");
  expect_values(data.expression, {7, 9, 1.5, 3.5});
  expect_values(data.pattern, {0, 1});
  EXPECT_THAT(data.samples, ElementsAre("s", "s_2"));
  input.prior = {};
  expect_values(preprocess_text(",s\na,100\na,155\n").expression, {8});
}

TEST(MatchNames, MatchesInexactlyOnlyIfUnambiguous) {
  const Names candidates{"Sox2", "dl",       "Dl", "ENSG00000000003.14", "NKX2.1", "X1A",
                         "eve",  "AC0272.1", "A+"};
  EXPECT_THAT(
      match_names({"SOX2", "DL", "ENSG00000000003", "NKX2-1", "1A", "eve", "Eve", "AC0272", "A-"},
                  candidates)
          .indices,
      ElementsAre(0, -1, 3, 4, 5, 6, -1, -1, -1));
  EXPECT_THAT(find_date_converted_names(
                  {"1-Mar", "Sep-02", "2.31E+13", "MARCH1", "NKX2-1", "2021-03-01", "Oct4"}),
              ElementsAre("1-Mar", "Sep-02", "2.31E+13", "2021-03-01"));
}

TEST_F(Preprocess, UsesSecondNamesAliasesAndSwappedColumns) {
  EXPECT_THAT(preprocess_text("id,symbol,s1,s2\nE1,a,1,2\nE2,b,3,5\n", "T,a\nT,b\n").genes,
              ElementsAre("a", "b"));
  EXPECT_THAT(preprocess_text(three_genes, "a,T\nb,T\n").tfs, ElementsAre("T"));
  EXPECT_THAT([&] { preprocess_text(three_genes, "source,target\na,T\nb,T\n"); },
              fails_with<InputError>("swapped"));
  for (const char* table : {"probe,gene\na,X\nb,X\nc,Y\n", "X,a\nX,b\nY,c\n"}) {
    input.aliases = scratch.write("aliases", table);
    const Dataset probes = preprocess_text(three_genes, "T,X\n");
    EXPECT_THAT(probes.genes, ElementsAre("X", "Y"));
    expect_values(probes.expression, {-1, 1, 3.5, 5, 6, 8});
    expect_values(preprocess_text(",s1,s2\nX,1,2\nY,2,1\n", "T,a\nT,b\n").pattern, {1, 0});
  }
}

TEST_F(Preprocess, AddsListedTfsThatHaveNoPriorEdge) {
  input.tfs = scratch.write("tfs", "c\nB\nunmeasured\n");
  const Dataset data = preprocess_text(three_genes, "B,a\nT,a\nT,b\n");
  EXPECT_THAT(data.tfs, ElementsAre("B", "T", "c"));
  EXPECT_THAT(data.tf_rows, ElementsAre(1, -1, 2));
  EXPECT_EQ(data.pattern.nonZeros(), 3);
  EXPECT_EQ(select_samples(data, {0, 1}, result.diagnostics).tfs, data.tfs);
}

TEST_F(Preprocess, ReadsTfRolesFromATableOrAListOfRepressors) {
  const char* prior = "T,a\nU,b\nV,c\n";
  for (const char* table : {"tf,role\nV,Activator\nt,repressor\nU,dual\n", "T\t-\nV\t+\n"}) {
    input.tf_roles = scratch.write("roles", table);
    EXPECT_THAT(preprocess_text(three_genes, prior).tf_roles, ElementsAre(-1, 0, 1));
  }
  input.tf_roles = scratch.write("roles", "U\nV\n");
  EXPECT_THAT(preprocess_text(three_genes, prior).tf_roles, ElementsAre(0, -1, -1));
  for (const auto& [table, message] :
       {std::pair("tf,role\nT,strong\n", "expected activator"),
        std::pair("T,+\nT,-\n", "two different roles"), std::pair("X\nY\n", "none of the TFs")}) {
    input.tf_roles = scratch.write("roles", table);
    EXPECT_THAT([&] { preprocess_text(three_genes, prior); }, fails_with<InputError>(message));
  }
}

TEST_F(Preprocess, ExcludesGenesBeforeCountingTargets) {
  input.exclude = scratch.write("exclude", "c\n");
  input.min_targets = 2;
  EXPECT_THAT(preprocess_text(three_genes, "T,a\nT,b\nU,a\nU,c\n").tfs, ElementsAre("T"));
  EXPECT_THAT(format_dropped(),
              ElementsAre("gene c: is excluded", "tf U: has fewer than 2 usable targets",
                          "edge Ua: its TF is left out", "edge Uc: its target is left out"));
}

TEST_F(Preprocess, RemovesBatchMeansWithSamplesJoinedByName) {
  const char* expression = ",s1,s2,s3,s4\na,1,3,11,13\nonly_batch,1,1,5,5\n";
  for (const char* table :
       {"sample,batch\ns4,y\ns1,x\ns3,y\ns2,x\nextra,z\n", "s1\t1\ns2\t1\ns3\t2\ns4\t2\n",
        "dose;Batch;id\n1;x;s1\n2;x;s2\n1;y;s3\n2;y;s4\n"}) {
    input.batch = scratch.write("batch", table);
    expect_values(preprocess_text(expression).expression, {6, 8, 6, 8});
  }
  for (const auto& [table, message] :
       {std::pair("sample,batch\ns1,x\ns2,x\ns3,y\n", "have no batch (s4)"),
        std::pair("sample,batch\ns1,x\ns1,y\n", "listed twice"),
        std::pair("sample,batch\ns1,a\ns2,b\ns3,c\ns4,d\n", "would leave nothing")}) {
    input.batch = scratch.write("batch", table);
    EXPECT_THAT([&] { preprocess_text(expression); }, fails_with<InputError>(message));
  }
}

TEST_F(Preprocess, SelectsSamplesAndDropsWhatNoLongerVaries) {
  input.groups = scratch.write("groups", "sample,kind\ns3,z\ns1,x\ns2,y\n");
  const Dataset all =
      preprocess_text(",s1,s2,s3\na,1,9,1\nb,1,2,3\n", "tf,gene,weight\nT,a,1\nb,b,-2\nb,a,1\n");
  const Dataset subset = select_samples(all, {2, 0}, result.diagnostics, context);
  EXPECT_THAT(subset.tfs, ElementsAre("b"));
  EXPECT_THAT(subset.tf_rows, ElementsAre(0));
  EXPECT_EQ(subset.sample_annotations.at("kind").text(0), "z");
  expect_values(subset.expression, {3, 1});
  expect_values(subset.priors[0].confidences, {2});
  expect_values(subset.signs, {-1});
  EXPECT_THAT(format_dropped(), Contains("tf T: has no usable target"));
}

}  // namespace
}  // namespace regwire
