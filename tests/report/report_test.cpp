#include "report/report.hpp"

#include <cmath>
#include <limits>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "report/report_data.hpp"

namespace regwire::reporting {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

Names make_numbered_names(const char* prefix, int count) {
  Names names;
  for (int index = 0; index < count; ++index) names.push_back(fmt::format("{}{}", prefix, index));
  return names;
}

std::string render_page(Result result) {
  attach_report(result);
  return result.files.at("report.html");
}

/// TFs with low indices get most of the edges. `score` is the row's number.
Table make_skewed_edges(const Names& tfs, const Names& genes, int count, unsigned seed) {
  std::mt19937 random(seed);
  TextColumn sources{tfs, {}};
  TextColumn targets{genes, {}};
  std::vector<float> scores;
  for (int row = 0; row < count; ++row) {
    sources.codes.push_back(static_cast<int>(random() % (1 + random() % tfs.size())));
    targets.codes.push_back(static_cast<int>(random() % genes.size()));
    scores.push_back(static_cast<float>(row));
  }
  Table table;
  table.add("source", sources).add("target", targets).add("score", scores);
  for (const char* name : {"weight", "rank", "stability", "probability"}) table.add(name, scores);
  return table;
}

TEST(Report, OnlySomeCommandsHaveOne) {
  Result simulated{.command = "simulate"};
  attach_report(simulated);
  EXPECT_TRUE(simulated.files.empty());

  Result grouped{.command = "infer", .groups = {{.command = "infer", .group = "liver"}}};
  attach_report(grouped);
  EXPECT_THAT(grouped.files.at("report.html"), HasSubstr("liver"));
  EXPECT_THAT(grouped.groups[0].files.at("report.html"), HasSubstr(R"("group": "liver")"));
}

TEST(Report, GradesPriorSupportInTheRecord) {
  const auto interpret_support = [](double support) {
    Result result{.command = "infer"};
    result.record.set("prior_support", support);
    record_interpretation(result);
    return result.record;
  };
  EXPECT_EQ(interpret_support(0.7).text("conclusions/prior/title"), "The prior held up well");
  EXPECT_EQ(interpret_support(0.25).text("conclusions/prior/title"), "The prior held up in part");
  EXPECT_EQ(interpret_support(0.25).text("conclusions/prior/severity"), "info");
  EXPECT_EQ(interpret_support(0.24).text("conclusions/prior/severity"), "warning");
  EXPECT_THAT(interpret_support(0.24).text("conclusions/prior/text"), HasSubstr("24%"));
}

TEST(Report, ListsExactlyTheCitedPapers) {
  Result result{.command = "activity"};
  result.record.set("settings/method", std::string("isnca"));
  result.record.set("settings/solver", std::string("robnca"));
  record_interpretation(result);
  EXPECT_THAT(result.record.text("methods/text"), HasSubstr("ROBNCA (Noor et al. 2013)"));
  EXPECT_THAT(result.record.names("methods/references"),
              ElementsAre(testing::StartsWith("Jayavelu"), testing::StartsWith("Noor")));
}

TEST(Report, ClustersByAverageLinkage) {
  // Rows 0 and 2 have correlation 1, and row 1 has correlation -1 with both.
  const Dendrogram tree = cluster_rows(Matrix{{1, 2, 3}, {3, 2, 1}, {2, 4, 6}});
  ASSERT_EQ(tree.merges.size(), 2U);
  EXPECT_NEAR(tree.merges[0].height, 0, 1e-6);
  EXPECT_NEAR(tree.merges[1].height, 2, 1e-6);
  EXPECT_EQ(tree.leaf_order[tree.merges[0].first] + tree.leaf_order[tree.merges[0].second], 2);
  EXPECT_NE(tree.leaf_order[1], 1);
}

TEST(Report, EqualRunsGiveEqualBytes) {
  const auto render_run = [](const std::string& directory, std::int64_t threads) {
    Result result{.command = "infer"};
    result.log_input("expression", directory + "/counts.tsv",
                     {{"genes in rows"}, {"odd"}, "c0ffee"});
    result.record.set("settings/expression", directory + "/counts.tsv");
    result.record.set("settings/threads", threads);
    result.record.set("settings/run", directory + "/first/");
    result.record.set("resumed_parts", threads);
    result.record.set("seconds", 1.0 / static_cast<double>(threads));
    result.record.set("peak_memory_mb", 10 * threads);
    return render_page(result);
  };
  const std::string page = render_run("/home/someone/data", 1);
  EXPECT_TRUE(page == render_run("../elsewhere", 8));
  EXPECT_THAT(page, HasSubstr("counts.tsv: genes in rows"));
}

TEST(Report, NamesCannotEndTheirScript) {
  const std::string page = render_page({.command = "infer", .summary = "</script><!--x \xff"});
  EXPECT_THAT(page, Not(HasSubstr("<!--x")));
  EXPECT_THAT(page, HasSubstr("\\u003c/script>\\u003c!--x \xef\xbf\xbd"));
}

TEST(Report, TruncatesEdgesToTheBestOfEachTf) {
  for (const unsigned seed : {1U, 2U}) {
    Result result{.command = "activity"};
    const Table& full_table = result.tables["edges"] = make_skewed_edges(
        make_numbered_names("T", 30 << (3 * seed)), make_numbered_names("g", 300), 100'000, seed);
    const ReportData data = build_report_data(result);
    const Table& truncated = data.tables.at("edges");
    ASSERT_LT(truncated.rows(), full_table.rows());

    const auto group_rows_by_tf = [](const Table& table) {
      const auto& sources = std::get<TextColumn>(table.at("source").values);
      const auto& scores = std::get<std::vector<float>>(table.at("score").values);
      std::vector<std::vector<float>> rows(sources.levels.size());
      for (std::size_t index = 0; index < scores.size(); ++index) {
        rows[sources.codes[index]].push_back(scores[index]);
      }
      return rows;
    };
    const auto retained = group_rows_by_tf(truncated);
    const std::size_t quota = std::ranges::max(retained, {}, &std::vector<float>::size).size();
    auto expected = group_rows_by_tf(full_table);
    for (auto& rows : expected) rows.resize(std::min(rows.size(), quota));
    EXPECT_TRUE(retained == expected);
    EXPECT_THAT(data.truncation_notes, ElementsAre(HasSubstr("of the 100,000 rows of edges.tsv")));
  }
}

TEST(Report, GroupMeansCoverTheSamplesThatAreNotDrawn) {
  constexpr int count = 2000;
  Result result{.command = "activity"};
  const Names samples = make_numbered_names("cell", count);
  Matrix values = Matrix::Ones(1, count);
  values(0, 1) = 7;
  values(0, 2) = 9;
  values(0, 3) = std::numeric_limits<float>::quiet_NaN();
  Names types(count, "common");
  types[1] = types[2] = types[3] = "rare";
  types[4] = "";
  result.matrices["activities"] = {"tf", {"A"}, samples, values};
  result.tables["samples"].add("sample", samples).add("barcode", samples).add("type", types);

  const ReportData data = build_report_data(result);
  EXPECT_THAT(data.groupings, ElementsAre(testing::Field(&Grouping::name, "type")));
  EXPECT_THAT(data.matrices.at("activities").columns, Not(Contains("cell1")));
  const LabelledMatrix& means = data.matrices.at("activity_means/type");
  EXPECT_THAT(means.columns, ElementsAre("common", "rare"));
  EXPECT_EQ(means.values(0, 0), 1);
  EXPECT_EQ(means.values(0, 1), 8);
  EXPECT_FLOAT_EQ(data.tables.at("tf_statistics").at("center").number(0), 1 + 14.0 / 1999);
  EXPECT_THAT(data.truncation_notes, ElementsAre(HasSubstr("500 of the 2,000 samples")));
}

TEST(Report, StaysUnderTenMegabytesWithEveryTableFull) {
  const Names genes = make_numbered_names("ENSG000001", 20'000);
  const Names tfs(genes.begin(), genes.begin() + 1000);
  const Names samples = make_numbered_names("AAACCTGAGAAGGCCT-", 600);
  Result result{.command = "infer"};
  const Table edges = make_skewed_edges(tfs, genes, 120'000, 1);
  for (const char* name : {"edges", "evidence", "removed"}) result.tables[name] = edges;
  for (const char* name : {"activities", "tf_expression"}) {
    result.matrices[name] = {"tf", tfs, samples, Matrix::Ones(1000, 600)};
  }
  Table& annotations = result.tables["samples"].add("sample", samples);
  std::vector<std::int64_t> clusters;
  for (int index = 0; index < 600; ++index) clusters.push_back(index % 60);
  for (const std::string& name : make_numbered_names("clustering", 6))
    annotations.add(name, clusters);
  const Names kinds(genes.size(), "gene");
  result.tables["dropped"].add("kind", kinds).add("name", genes).add("reason", kinds);
  EXPECT_LT(render_page(result).size(), 10'000'000U);
}

}  // namespace
}  // namespace regwire::reporting
