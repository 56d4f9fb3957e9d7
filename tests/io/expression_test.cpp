#include "regwire/io/expression.hpp"

#include <cmath>
#include <random>
#include <span>

#include <fmt/format.h>

#include "io/read_fixture.hpp"
#include "io/write_table.hpp"
#include "regwire/core/errors.hpp"

namespace regwire {
namespace {

using ::testing::Contains;
using ::testing::ElementsAre;
using testing::fails_with;
using ::testing::HasSubstr;
using namespace std::string_literals;

using ReadExpression = testing::ExpressionFixture;

std::string to_utf16(std::string_view ascii) {
  std::string text = "\xFF\xFE";
  for (const char c : ascii) text += {c, '\0'};
  return text;
}

TEST_F(ReadExpression, GivesEqualResultsForAllDialects) {
  const std::string clean = "gene\ts1\ts2\nNA\t1.5\t-2\n007\t300\t0.25\n";
  for (const std::string& text : {
           clean,
           compress_gzip(clean),
           compress_gzip(clean.substr(0, 15)) + compress_gzip(clean.substr(15)),
           to_utf16(clean),
           "\xEF\xBB\xBF" + clean,
           "Table S1. Expression, logged\n\n" + clean,
           "# exported manually\n" + clean + "# the end\n",
           "Exported\t2020\n" + clean,
           "#" + clean,
           "\"s1\" \"s2\"\n\"NA\" 1.5 -2\n\"007\" 3e+02 0.25\n"s,
           "\"\",\"s1\",\"s2\"\n\"NA\",1.5,-2\n\"007\",300,0.25\n"s,
           "\"\",\"id\",\"s1\",\"s2\"\n\"1\",\"NA\",1.5,-2\n\"2\",\"007\",300,0.25\n"s,
           ",s1,s2\nNA,1.5,-2.0\n007,300.0,.25"s,
           "gene;s1;s2\r\nNA;1,5;-2\r\n007;300;0,25\r\n;;\r\n"s,
           "sep=;\ngene;s1;s2;;\nNA;1,5;-2;;\n\n007;300;0,25;;\n"s,
           "gene,s1,s2\nNA,\"1,5\",-2\n007,300,\"0,25\"\n"s,
           "Title,,,\n,,,\n,gene,s1,s2\n,NA,1.5,-2\n,007,300,0.25\n"s,
           "gene,s1,,s2\nNA,1.5,,-2\n007,300,,0.25\n"s,
           "gene\ts1\ts2\rNA\t1.5\t-2\r007\t300\t0.25\r"s,
           "gene , s1 , s2\nNA , +1.5 , \xE2\x88\x92"
           "2\n007 , 300 , 0.25\xC2\xA0\n"s,
           "gene|s1|s2\nNA|1.5|-2\n007|300|0.25\n"s,
           "gene   s1    s2\nNA     1.5   -2\n007    300   0.25\n"s,
           "gene\tabout\ts1\ts2\tnote\nNA\tx y\t1.5\t-2\tok\n007\tz\t300\t0.25\t\n"s,
           "#1.2\n2\t2\nName\tDescription\ts1\ts2\nNA\t7\t1.5\t-2\n007\t8\t300\t0.25\n"s,
           "#1.3\n2\t2\t1\t1\nid\tx\ts1\ts2\ndose\tna\t1\t2\nNA\ta\t1.5\t-2\n007\tb\t300\t0.25\n"s,
           "!Series_title\t\"37\xB0\"\n!series_matrix_table_begin\n\"ID_REF\"\t\"s1\"\t\"s2\"\n"
           "\"NA\"\t1.5\t-2\n\"007\"\t300\t0.25\n!series_matrix_table_end\n"s,
           "# Program:featureCounts\nGeneid\tChr\tStart\tEnd\tStrand\tLength\ts1\ts2\n"
           "NA\t1\t5\t9\t+\t4\t1.5\t-2\n007\t1;1\t5;7\t6;9\t+;+\t3\t300\t0.25\n"s,
           clean + "Total\t301.5\t-1.75\n\nSource: exported from Excel\n",
           "gene,s1,s2,Mean\nNA,1.5,-2,-0.25\n007,300,0.25,150.125\n"s,
           clean + "__no_feature\t5\t6\n",
       }) {
    SCOPED_TRACE(text);
    Expression expression;
    EXPECT_NO_THROW(expression = read_text(text));
    EXPECT_THAT(expression.genes, ElementsAre("NA", "007"));
    EXPECT_THAT(expression.samples, ElementsAre("s1", "s2"));
    EXPECT_THAT(get_values(expression), ElementsAre(1.5, -2, 300, 0.25));
  }
}

TEST_F(ReadExpression, DistinguishesHeadersAndNamesFromValues) {
  EXPECT_THAT(read_text("a\t1\t2\t3\nb\t4\t5\t7\n").genes, ElementsAre("a", "b"));
  EXPECT_THAT(read_text("a\t0.5\t2\t3\nb\t4.1\t5\t7\n").samples, ElementsAre("", "", ""));
  EXPECT_THAT(read_text(",0,1,2\na,4,5,7\n").samples, ElementsAre("0", "1", "2"));
  EXPECT_THAT(read_text("gene,0,30,60\na,4,5,7\n").samples, ElementsAre("0", "30", "60"));
  EXPECT_THAT(read_text("min,0,30,60\na,4.5,5.1,7.2\n").samples, ElementsAre("0", "30", "60"));
  EXPECT_THAT(read_text("entrez,x,y\n7157,1.5,2\n1026,3,4\n").genes, ElementsAre("7157", "1026"));
  EXPECT_THAT(read_text("\"logFC\"\n\"a\" 1.5\n\"b\" -2\n").samples, ElementsAre("logFC"));

  EXPECT_THAT(read_text("gene,Start,End\na,4,5\n").samples, ElementsAre("Start", "End"));
  EXPECT_THAT(read_text("x,y,gene\n1.5,2,a\n3,4,b\n").genes, ElementsAre("a", "b"));

  EXPECT_THAT(read_text("s1,s2,gene\n15,2,a\n3,4,b\n").samples, ElementsAre("s1", "s2"));
  EXPECT_THAT(read_text("x,y,\n1.5,2,a\n3,4,b\n").samples, ElementsAre("x", "y"));

  const Expression unnamed = read_text("G1\tG2\n7.5\t8\n6.25\t9\n");
  EXPECT_THAT(unnamed.samples, ElementsAre("G1", "G2"));
  EXPECT_THAT(get_values(unnamed), ElementsAre(7.5, 8, 6.25, 9));

  options.text.header = Header::yes;
  EXPECT_THAT(read_text("a\t1\t2\nb\t4\t5\n").samples, ElementsAre("1", "2"));
  options.name_column = "symbol";
  EXPECT_THAT(read_text("id,symbol,x\nE1,a,1\nE2,b,2\n").genes, ElementsAre("a", "b"));
}

TEST_F(ReadExpression, ReadsMissingValuesAsNan) {
  const Expression expression = read_text("g,a,b,c,d,e,f,h\nx,,NA,nan,null,#N/A,#DIV/0!,1\n");
  EXPECT_EQ(std::get<Matrix>(expression.values).array().isNaN().count(), 6);
  EXPECT_THAT(read_text("g,a,b\nx,1,\ny,2,\nz,3,4\n").samples, ElementsAre("a", "b"));
}

TEST_F(ReadExpression, ReadsThousandsSeparatorsOnlyIfUnambiguous) {
  EXPECT_THAT(get_values(read_text("g\ta\tb\nx\t1,234\t0.5\n")), ElementsAre(1234, 0.5));
  EXPECT_THAT(get_values(read_text("g;a;b\nx;1.234;0,5\n")), ElementsAre(1234, 0.5));
  EXPECT_THAT(get_values(read_text("g;a;b\nx;1,250;7,500\n")), ElementsAre(1.25, 7.5));
  expect_error("g\ta\tb\nx\t1,234\t56\n", "set `decimal`");
  options.text.decimal = DecimalMark::point;
  EXPECT_THAT(get_values(read_text("g\ta\tb\nx\t1,234\t56\n")), ElementsAre(1234, 56));
}

TEST_F(ReadExpression, UnescapesQuotesAsRAndSpreadsheetsWriteThem) {
  EXPECT_THAT(read_text("g,s\n\"a\"\"b\",1\n\"c\\\"d\",2\n\"e,\nf\",3\n5\" disc,4\n").genes,
              ElementsAre("a\"b", "c\"d", "e,\nf", "5\" disc"));
}

TEST_F(ReadExpression, SelectsOneColumnOfStarAndOfDifferentialExpression) {
  EXPECT_THAT(get_values(read_text("N_unmapped\t9\t9\t9\nN_noFeature\t1\t2\t3\na\t10\t4\t6\n")),
              ElementsAre(10));
  EXPECT_THAT(get_values(read_text(",baseMean,log2FoldChange,stat,padj\na,90,-1.5,-4,0.01\n")),
              ElementsAre(-1.5));
  EXPECT_THAT(log.notes, Contains(HasSubstr("log2FoldChange")));
}

TEST_F(ReadExpression, ReportsFileLineColumnAndValueOfAnError) {
  expect_error("g\ta\tb\n\nx\t1\t2\ny\t3\toops\n", "e.txt, line 4: column 3 ('b') holds 'oops'");
  expect_error("g\ta\tb\nx\t1.2.3\t2\ny\t3\t4\n", "line 2: column 2 ('a') holds '1.2.3'");
  expect_error("x\t1\tbad\t2.5\ny\t3\t4\t5\n", "line 1: column 3 holds 'bad'");
  expect_error("g\ta\tb\nx\t1\t2\ny\t3\t4\nz\t5", "line 4: the row 'z\\x095' has only 2 of 3");
  expect_error("g,a,b\nx,1,2\ny,3,4\nz,5,6,7\n", "line 4: column 4 holds '7'");
  expect_error("g,37\xB0,b\nx,1,2\n", "save the file as UTF-8");
  expect_error("g,s,v\nx,a,1\nx,b,2\ny,a,3\ny,b,4\n", "one row per gene and sample");
}

TEST_F(ReadExpression, RejectsEmptyCorruptAndBinaryFiles) {
  expect_error("", "no rows");
  expect_error("gene\ta\tb\n", "no rows");
  expect_error("PK\x03\x04 and so on", ".xlsx");
  expect_error("g\ta\nx\t1\n\0\0\0\0"s, "zero bytes");
  expect_error("#1.2\n2000000000\t2000000000\nName\tDescription\ta\nx\ty\t1\n", "holds 1 and 1");
  expect_error("!Series_title\n!series_matrix_table_begin\nID_REF\ta\n1\t2\n", "truncated");
  expect_error("!Series_x\n!series_matrix_table_begin\nID_REF\ta\n!series_matrix_table_end\n",
               "supplementary");
  std::string compressed = compress_gzip("gene\ta\tb\nx\t1\t2\ny\t3\t4\n");
  for (std::size_t size = 2; size < compressed.size(); ++size) {
    expect_error(compressed.substr(0, size), "truncated or corrupt");
  }
  compressed[compressed.size() - 6] ^= 1;
  expect_error(compressed, "truncated or corrupt");
}

TEST_F(ReadExpression, RoundTripsRandomMatricesAcrossManyBlocks) {
  std::mt19937 random(5);  // NOLINT(bugprone-random-generator-seed): repeatable on purpose.
  for (const char separator : {'\t', ',', ';'}) {
    LabelledMatrix matrix{"gene", {}, {}, Matrix(2500, 40)};
    for (float& value : matrix.values.reshaped()) {
      value = std::ldexp(static_cast<float>(random()) - 2e9F, -static_cast<int>(random() % 60));
    }
    for (Index row = 0; row < matrix.values.rows(); ++row) {
      matrix.rows.push_back(fmt::format("g{}{}", ",;\"\n x"[random() % 6], row));
    }
    for (Index index = 0; index < matrix.values.cols(); ++index)
      matrix.columns.push_back(fmt::format("s{}", index));
    std::string text;
    write_matrix(matrix, [&](std::string_view piece) { text += piece; }, {}, {separator});
    const Expression expression = read_text(text);
    EXPECT_EQ(expression.genes, matrix.rows);
    EXPECT_TRUE(std::get<Matrix>(expression.values) == matrix.values);
  }
}

TEST_F(ReadExpression, PreservesQuotedLineBreaksAtBlockBoundaries) {
  constexpr std::size_t block_bytes = 512 << 10;
  std::string prefix = "gene,a,b\n";
  std::size_t row_count = 0;
  for (; prefix.size() < block_bytes - 60; ++row_count)
    prefix += fmt::format("gene_{:010},1,2\n", row_count);
  const std::string multiline_name = "a\n" + std::string(30, 'b') + "\nc";
  for (const std::size_t padding : {1, 20, 40, 60, 80}) {
    const Expression expression = read_text(fmt::format("{}{},1,2\n\"{}\",3,4\nlast,5,6", prefix,
                                                        std::string(padding, 'x'), multiline_name));
    EXPECT_THAT(std::span(expression.genes).subspan(row_count + 1),
                ElementsAre(multiline_name, "last"));
  }
}

TEST_F(ReadExpression, ReportsAFileThatShrinksWhileItIsRead) {
  const std::string row = std::string(1000, 'g') + "\t1\n";
  std::string text;
  while (text.size() < (40 << 20)) text += row;
  const std::string path = scratch.write("large.tsv", text);
  // The first poll for cancellation comes after the size is known, and before any byte is read.
  const RunContext run({.threads = 1, .on_progress = [&](const Progress&) {
                          std::filesystem::resize_file(path, row.size());
                          return true;
                        }});
  EXPECT_THAT([&] { std::ignore = read_expression(path, {}, log, run); },
              fails_with<InputError>("truncated while it was read"));
}

}  // namespace
}  // namespace regwire
