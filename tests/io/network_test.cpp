#include "regwire/io/network.hpp"

#include <cmath>

#include <fmt/format.h>

#include "io/read_table.hpp"
#include "regwire/core/errors.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::HasSubstr;

class ReadNetwork : public ::testing::Test {
 protected:
  /// Formats each edge as "source>target", then its sign and confidence if it has them.
  std::string format_edges(const TableInput& input) {
    log = {};
    const Network network = read_network(input, options, genes, log, RunContext({.threads = 1}));
    std::string text;
    for (const Edge& edge : network.edges) {
      text += fmt::format("{}{}>{}{}", text.empty() ? "" : " ", network.sources[edge.source],
                          network.targets[edge.target],
                          edge.sign > 0   ? "+"
                          : edge.sign < 0 ? "-"
                                          : "");
      if (network.has_confidences) text += fmt::format(":{:.2g}", edge.confidence);
    }
    return text;
  }

  std::string read_text(std::string_view text) {
    try {
      return format_edges(scratch.write("p.txt", text));
    } catch (const InputError& error) {
      return error.what();
    }
  }

  testing::Scratch scratch;
  NetworkReadOptions options;
  Names genes;
  ReadLog log;
};

TEST_F(ReadNetwork, ReadsCommonLayouts) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"B\ty\nA\tx\n", "B>y A>x"},
      {"A x\nB y\n", "A>x B>y"},
      {"7157\t1026\t1\n7157\t4193\t1\n", "7157>1026 7157>4193"},
      {"\"source\",\"target\",\"weight\",\"references\"\n\"A\",\"x\",1,\"1;2\"\n\"A\",\"y\",-1,"
       "\"3\"\n",
       "A>x+ A>y-"},
      {"tf,confidence,target,mor\nA,A,x,1\nA,D,y,-1\n", "A>x+:1 A>y-:0.25"},
      {"source,target,weight,confidence\nA,x,1,A\nA,y,-0.5,B\n", "A>x+:1 A>y-:0.5"},
      {"source\ttarget\tsource_genesymbol\ttarget_genesymbol\tis_stimulation\tis_inhibition\n"
       "P1\tP2\tA\tx\tTrue\tFalse\nP1\tP3\tA\ty\tFalse\tTrue\nP1\tP4\tA\tz\tTrue\tTrue\n",
       "A>x+ A>y- A>z"},
      {"# Columns\n1)regulatorId\t2)regulatorName\t3)RegulatorGeneName\t4)regulatedId\t"
       "5)regulatedName\t6)function\t7)confidenceLevel\nR1\tAraC\taraC\tG1\taraB\t+\tC\n"
       "R1\tAraC\taraC\tG2\taraC\t-+\tW\n",
       "AraC>araB+:1 AraC>araC:0.33"},
      {"# Old\nA\tx\trepressor\t[a, b]\tWeak\t\nA\ty\tactivator\t[]\tStrong\t\n",
       "A>x-:0.33 A>y+:0.67"},
      {"A\tx\tActivation\t123\nA\ty\tRepression\t4;5\nA\tz\tUnknown\t6\n", "A>x+ A>y- A>z"},
      {"G1\tG2\t1\nG1\tG3\t0\nG2\tG3\t1\n", "G1>G2 G2>G3"},
      {"Gene1,Gene2,Type\nA,x,+\nA,y,-\n", "A>x+ A>y-"},
      {"Gene1,Gene2\nGene1,Gene3\n", "Gene1>Gene2 Gene1>Gene3"},
      {"regulator,target,mor,likelihood\nA,x,0.3,0.5\nA,y,-1,0.25\nA,z,0,1\n",
       "A>x+:0.5 A>y-:0.25 A>z:1"},
      {"\tA\tB\nx\t1\t0\ny\t0\t1\nz\t1\t1\n", "A>x B>y A>z B>z"},
      {",x,y,z\nA,1,0,-1\nB,0,NA,\n", "A>x+ A>z-"},
      {"gene,A,B\nx,TRUE,FALSE\ny,FALSE,TRUE\nz,FALSE,FALSE\n", "A>x B>y"},
      {",peak_id,gene_short_name,A,B\n0,c_1_2,x,1,0\n1,c_3_4,x,1,1\n", "A>x B>x"},
      {"MYC_TARGETS\tna\tx\ty\nB\thttp://b\tz\n", "MYC_TARGETS>x MYC_TARGETS>y B>z"},
      {"A pd x y\nlone\nB represses z\n", "A>x A>y B>z-"},
      {"FOS::JUN\tMYC(+)\nNA\t007\n", "FOS::JUN>MYC(+) NA>007"},
      {"target;TF;weight\nx;A;0,5\ny;A;-2\n", "A>x+:0.5 A>y-:2"},
      {"\"tf\" \"gene\"\n\"1\" \"A\" \"x\"\n\"2\" \"B\" \"y\"\n", "A>x B>y"},
      {",a,b\n0,A,x\n1,B,y\n", "A>x B>y"},
      {"My network\n\nSource\tTarget\nA\tx\n\t\n#A\ty\nB\tz\n", "A>x B>z"},
      {"A,B,C,gene\n1,0,0,w\n0,1,0,x\n0,0,1,y\n0,0,0,z\n", "A>w B>x C>y"},
      {"tf,gene,weight\nA,x,Inf\nA,y,4\nA,z,2\nTotal,,6\n", "A>x:4 A>y:4 A>z:2"},
      {"#TF\tTarget\nA\tx\n", "A>x"},
      {"source\ttarget\n", ""},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(read_text(text), expected) << text;
}

TEST_F(ReadNetwork, ConvertsValuesSoThatLargerIsBetter) {
  EXPECT_EQ(read_text("TF\tGene\tRank\nA\tx\t1.000000\nA\ty\t2.000000\n"), "A>x:1 A>y:0.5");
  EXPECT_EQ(read_text("\tA\tB\nx\t4.000000\t0.000000\ny\t1\t2\nz\t0\t3\n"),
            "A>x:0.25 A>y:1 B>y:0.75 B>z:0.5");
  EXPECT_EQ(read_text("A\tx\t1\nA\ty\t2\nA\tz\t3\n"), "A>x:1 A>y:0.67 A>z:0.33");
  EXPECT_EQ(read_text("A\tx\t3\nA\ty\t2\nA\tz\t1\n"), "A>x:3 A>y:2 A>z:1");
  EXPECT_EQ(read_text("tf,target,p-value\nA,x,1e-50\nA,y,0.1\n"), "A>x:50 A>y:1");
  EXPECT_EQ(read_text("tf,target,score\nA,x,2\nA,y,0\nA,z,-3\n"), "A>x:2 A>y:0 A>z:-3");
  EXPECT_EQ(read_text("source\ttarget\tweight\tscore\trank\nA\tx\t-0.1\t9\t1\nA\ty\t5\t0\t2\n"),
            "A>x-:9 A>y+:0");
}

TEST_F(ReadNetwork, MergesRepeatsInAnyOrderAndReportsConflicts) {
  EXPECT_EQ(read_text("A,x,1\nA,y,2\nA,x,-3\nA,x,2\nA,y,1\n"), "A>x:3 A>y+:2");
  EXPECT_THAT(log.warnings, Contains(HasSubstr("'A' to 'x'")));
  EXPECT_EQ(read_text("A,x,Unknown\nA,x,Repression\nA,x,Unknown\n"), "A>x-");
  EXPECT_EQ(read_text("source,target,weight\nA,x,NaN\nA,y,1\nA,,1\n"), "A>y");
}

TEST_F(ReadNetwork, DetectsMatrixOrientationOrReportsAmbiguity) {
  const char* wide = ",x,y,z\nA,1,0,0\nB,0,1,0\n";
  genes = {"A", "B"};
  EXPECT_EQ(read_text(wide), "x>A y>B");
  genes = {"A", "B", "x", "y", "z"};
  EXPECT_EQ(read_text(wide), "A>x B>y");
  const char* square = ",A,B\nA,0,1\nB,1,1\n";
  EXPECT_THAT(read_text(square), HasSubstr("prior_orientation"));
  options.orientation = Orientation::genes_in_columns;
  EXPECT_EQ(read_text(square), "A>B B>A B>B");
}

TEST_F(ReadNetwork, ObeysOverrides) {
  options = {.values = ValueMeaning::p_values, .source_column = "2", .target_column = "1"};
  EXPECT_EQ(read_text("x,A,0.01\ny,A,0.1\n"), "A>x:2 A>y:1");
  options = {.sign_column = "none", .confidence_column = "n"};
  EXPECT_EQ(read_text("tf,gene,mor,n\nA,x,-1,4\nA,y,1,2\n"), "A>x:4 A>y:2");
  EXPECT_THAT(read_text("tf,gene\nA,x\n"), HasSubstr("there is no column 'n'"));
}

TEST_F(ReadNetwork, ReportsTheLineOfAnError) {
  EXPECT_THAT(read_text("A\tx\t1\nA\ty\t1\nA\tz\tyes?\n"),
              HasSubstr("line 3: column 3 holds 'yes?'"));
  EXPECT_THAT(read_text("A\tx\nA\ty\nA"), HasSubstr("line 3: the row 'A' has only 1 of 2"));
  EXPECT_THAT(read_text("tf,gene,weight\nA,x,1\nA,y,0,5\nA,z,1\n"), HasSubstr("line 3: column 4"));
  EXPECT_THAT(read_text("A\nB\n"), HasSubstr("has only one"));
}

TEST_F(ReadNetwork, ReadsTypedTablesLikeFiles) {
  Table list;
  list.add("source", Names{"A", "A", "B"}).add("target", std::vector<std::int64_t>{7, 8, 9});
  list.add("weight", std::vector<double>{0.5, -2, std::nan("")});
  EXPECT_EQ(format_edges(list), "A>7+:0.5 A>8-:2");
  Table matrix;
  matrix.add("", Names{"x", "y", "z"}).add("A", std::vector<float>{1, 0, 1});
  matrix.add("B", std::vector<std::int64_t>{0, 1, 0});
  EXPECT_EQ(format_edges(matrix), "A>x A>z B>y");
}

TEST(ReadTable, KeepsFieldsAsTextInAnyDialect) {
  testing::Scratch scratch;
  for (const char* text :
       {"sample\tdose\n007\t1.5\nNA\t\n", "Samples\n\nsample;dose;\n007;1,5;\nNA;;\n",
        "#sample,dose\n007,1.5\nNA\n"}) {
    ReadLog log;
    const Table table = read_table(scratch.write("t", text), log);
    ASSERT_EQ(table.columns.size(), 2) << text;
    EXPECT_THAT(std::get<TextColumn>(table.at("sample").values).levels, ElementsAre("007", "NA"));
    EXPECT_THAT(parse_numbers(table.at("dose")),
                ::testing::Optional(ElementsAre(1.5, ::testing::IsNan())));
  }
  EXPECT_FALSE(parse_numbers({"x", TextColumn::from_strings({"1", "2a"})}));
}

TEST(ReadNames, ReadsAColumnOrALine) {
  testing::Scratch scratch;
  for (const char* text :
       {"a\nNA\n007\n", "a, NA, 007", "a NA 007\n", "gene\r\na\r\n\r\nNA\r\n007",
        "# TFs\na\t1\nNA\t2\n007\t3\n", "\"\",\"x\"\n\"1\",\"a\"\n\"2\",\"NA\"\n\"3\",\"007\"\n"}) {
    ReadLog log;
    EXPECT_THAT(read_names(scratch.write("t", text), log), ElementsAre("a", "NA", "007")) << text;
  }
}

TEST_F(ReadNetwork, RejectsAnEdgeListThatLacksAColumnOfNames) {
  for (const char* text :
       {"source,weight\nA,1\nA,-1\nB,1\n", "target,Score,p_value\nx,2,0.1\ny,3,0.2\n"}) {
    EXPECT_THAT(read_text(text), HasSubstr("has only one before"));
  }
  Table table;
  table.add("source", Names{"A", "B"}).add("weight", std::vector<double>{1, -1});
  EXPECT_THAT([&] { format_edges(table); }, fails_with<InputError>("has only one before 'weight'"));

  // The fly has a regulator called mor.
  EXPECT_EQ(read_text("gene,mor,twi\nx,1,0\ny,0,1\nz,0,1\n"), "mor>x twi>y twi>z");
  options.layout = NetworkLayout::matrix;
  EXPECT_EQ(read_text("gene,mor\nx,1\ny,1\n"), "mor>x mor>y");
}

TEST_F(ReadNetwork, DistinguishesSignsFromDashesAndStrands) {
  EXPECT_EQ(read_text("TF\tTarget\tOrtholog\nA\tx\t-\nA\ty\t-\nA\tz\tMm:z\n"), "A>x A>y A>z");
  EXPECT_EQ(read_text("TF\tTarget\tOrtholog\nA\tx\t-\nA\ty\t-\n"), "A>x A>y");
  EXPECT_EQ(read_text("TF\tTarget\tEffect\nA\tx\t-\nA\ty\t-\n"), "A>x- A>y-");
  EXPECT_EQ(read_text("A\tx\t-\nA\ty\t-\n"), "A>x- A>y-");
  EXPECT_EQ(read_text("A\tx\t-\nA\ty\tRepression\nA\tz\tActivation\n"), "A>x A>y- A>z+");
  EXPECT_EQ(read_text("tf,target,a,b,s\nA,x,100,110,+\nA,y,200,210,-\n"), "A>x A>y");
}

TEST_F(ReadNetwork, FindsColumnsUnderCompoundNames) {
  EXPECT_EQ(
      read_text(
          "regulator.values\ttarget.values\tmi.values\tscc.values\tcount.values\tlog.p.values\n"
          "A\tx\t0.2\t-0.5\t3\t-4\nA\ty\t0.4\t0.6\t5\t-9\n"),
      "A>x-:0.2 A>y+:0.4");
  EXPECT_EQ(read_text("n,m,mi.values,target.values,regulator.values\n1,2,0.2,x,A\n3,4,0.4,y,A\n"),
            "A>x:0.2 A>y:0.4");
  EXPECT_EQ(read_text("TF,target,importance,r\nA,x,9,-0.2\nA,y,3,0.4\n"), "A>x-:9 A>y+:3");
  EXPECT_EQ(read_text("TF,target,source\nA,x,ENCODE\nB,y,ReMap\n"), "A>x B>y");
  EXPECT_EQ(read_text("TF,target,distance,logFC\nA,x,1.5,-0.5\nA,y,2.5,0.5\n"), "A>x A>y");
  EXPECT_THAT(log.warnings, Contains(HasSubstr("'distance'")));
  genes = {"7157", "1026"};
  EXPECT_EQ(read_text("Name.TF\tName.Target\tGeneID.Target\nA\tx\t7157\nA\ty\t1026\n"),
            "A>7157 A>1026");
}

TEST_F(ReadNetwork, ReadsGeneSetsWithAndWithoutDescriptions) {
  genes = {"A", "w", "x", "y", "z", "7157"};
  const auto read_gmt = [&](std::string_view text) {
    return format_edges(scratch.write("p.gmt", text));
  };
  EXPECT_EQ(read_gmt("A_ENCODE\tx\ty\nB_ENCODE\ty\tz\n"),
            "A_ENCODE>x A_ENCODE>y B_ENCODE>y B_ENCODE>z");
  EXPECT_EQ(read_gmt("A\tA\tx\nB\tB\tz\n"), "A>x B>z");
  EXPECT_EQ(read_gmt("A\tna\t7157\t1\t2\nB\tna\t7157\t3\t4\n"), "A>7157 A>1 A>2 B>7157 B>3 B>4");
  EXPECT_EQ(read_gmt("A(+),\t,tf=A,score=3.1,\tx\ty\n"), "A(+)>x A(+)>y");
  EXPECT_EQ(read_text("A ChIP\t\tx,1.0\ty,0.5\nB ChIP\t\tz,1.0\n"),
            "A ChIP>x:1 A ChIP>y:0.5 B ChIP>z:1");
  EXPECT_EQ(read_text("B\tw\tx\ty\tz\nC\tz\ty\tx\tw\n"), "B>w B>x B>y B>z C>z C>y C>x C>w");
}

TEST_F(ReadNetwork, ReadsRegulonsFromListsInOneField) {
  genes = {"x", "y", "z"};
  EXPECT_EQ(read_text(",,Enrichment,Enrichment\n,,Context,TargetGenes\nTF,MotifID,,\n"
                      "A,m1,\"frozenset({'activating'})\",\"[('x', 2.0), ('y', 1.5)]\"\n"
                      "B,m2,\"frozenset({'repressing'})\",\"[(np.str_('z'), np.float64(3.0))]\"\n"),
            "A>x+:2 A>y+:1.5 B>z-:3");
  EXPECT_EQ(read_text("rank\tTF\tgenes\n1\tA\tx;y\n2\tB\tx; z\n"), "A>x A>y B>x B>z");
  EXPECT_EQ(
      format_edges(
          Table().add("TF", Names{"A"}).add("TargetGenes", Names{"[('x', 1.0), ('y', 1.0)]"})),
      "A>x A>y");
}

TEST_F(ReadNetwork, ReadsAttributesAfterARelationAsNoTargets) {
  const char* text = "A\tregulates\tx\tmotif\tZea mays\t-\nA\tregulates\ty\tmotif\tZea mays\t-\n";
  EXPECT_EQ(read_text(text), "A>x A>y");
  genes = {"x", "y", "z"};
  EXPECT_EQ(read_text(text), "A>x A>y");
  EXPECT_EQ(read_text("A\tactivates\tx\t0.5\nB\tinhibits\ty\t0.25\n"), "A>x+:0.5 B>y-:0.25");
  EXPECT_EQ(read_text("A\tpd\tx\ty\nB\tpd\ty\tz\n"), "A>x A>y B>y B>z");
}

TEST_F(ReadNetwork, IgnoresSemicolonsWithinCommaSeparatedFields) {
  const std::string rows =
      "A,x,-1,a;b,1;2\nA,y,1,a;b,3;4\nA,z,1,a;c,5;6\nB,x,1,a;c,7;8\nB,y,1,a;c,8;9\n";
  for (const std::string& text : {rows, "source,target,weight,resources,references\n" + rows}) {
    EXPECT_EQ(read_text(text), "A>x- A>y+ A>z+ B>x+ B>y+");
  }
}

TEST_F(ReadNetwork, ReadsMotifMatchesOnlyIfTheyNameGenes) {
  const std::string header =
      "motif_id\tmotif_alt_id\tsequence_name\tstart\tstop\tstrand\tscore\tp-value\n";
  EXPECT_EQ(read_text(header + "MA1\tA\tx\t5\t9\t-\t8\t1e-5\nMA1\tA\tx\t15\t19\t+\t9\t1e-"
                               "6\nMA2\tB\ty\t5\t9\t-\t7\t1e-4\n\n# FIMO\n"),
            "A>x:9 B>y:7");
  EXPECT_EQ(read_text(header + "A\t\tx\t5\t9\t-\t8\t1e-5\n"), "A>x");
  for (const std::string& text : {header + "MA1\tA\tchr1:100-900\t5\t9\t-\t8\t1e-5\n",
                                  std::string("chr1\t1000\t1500\tpeak1\nchr2\t7000\t7400\tpeak2\n"),
                                  std::string("1\tfimo\tmotif\t1000\t1010\t8\t+\t.\tName=A\n"),
                                  std::string("MEME version 4\n\nALPHABET= ACGT\n\nMOTIF A\n"),
                                  std::string(">MA1 A\nA [ 1 2 ]\nC [ 3 4 ]\n")}) {
    EXPECT_THAT(read_text(text), HasSubstr("'regwire prior'")) << text;
  }
}

TEST_F(ReadNetwork, RejectsOptionsThatTheLayoutCannotObey) {
  const std::string edge_list = scratch.write("e.tsv", "tf\ttarget\nA\tx\n");
  const std::string matrix = scratch.write("m.tsv", "\tA\tB\nx\t1\t0\ny\t0\t1\nz\t1\t1\n");
  const std::string sets = scratch.write("s.gmt", "A\tna\tx\ty\n");
  const auto expect_rejection = [&](const TableInput& input, NetworkReadOptions user_options,
                                    const std::string& name) {
    options = std::move(user_options);
    EXPECT_THAT([&] { format_edges(input); }, fails_with<UsageError>("`" + name + "`"));
  };
  expect_rejection(edge_list, {.orientation = Orientation::genes_in_rows}, "prior_orientation");
  expect_rejection(edge_list, {.values = ValueMeaning::ranks, .input_option = "gold"},
                   "gold_values");
  expect_rejection(edge_list, {.sign_column = "tf"}, "sign_column");
  expect_rejection(matrix, {.confidence_column = "3"}, "confidence_column");
  expect_rejection(sets, {.target_column = "3"}, "target_column");
  expect_rejection(Table().add("tf", Names{"A"}).add("target", Names{"x"}),
                   {.text = {.header = Header::no}}, "prior_header");
}

}  // namespace
}  // namespace regwire
