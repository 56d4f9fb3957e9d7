#include "run/load_run.hpp"

#include <cmath>

#include "regwire/core/errors.hpp"
#include "run/run_directory.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

using testing::fails_with;

TEST(LoadRun, ReadsBackExactlyWhatWasSaved) {
  const Names names{"007", "NA", "", " a\t\"b\"\n", "#x", "c\\\"", "\xC3\xA9\r"};
  Result saved{.command = "test", .summary = "Fine.", .notes = {"n"}, .warnings = {"w"}};
  saved.tables["edges"]
      .add("source", names)
      .add("rank", std::vector<std::int64_t>(7, 9007199254740993));
  saved.tables["edges"].add("score", std::vector<float>{0.1F, 1e-40F, NAN, INFINITY, -3, 0, 3e38F});
  saved.tables["edges"].add("p", std::vector<double>(7, 1e-300 / 3));
  saved.tables["one"].add("name", names);
  saved.tables["none"] = {};
  saved.add_dropped({});
  saved.matrices["activities"] = {"tf", names, {"1", "NA"}, Matrix::Constant(7, 2, 1.F / 3)};
  saved.files["note.txt"] = "text";
  saved.record.set("settings/fdr", 0.1);
  Result group = saved;
  group.group = "a/b";
  saved.groups.push_back(group);

  const testing::Scratch scratch;
  const RunContext run({.threads = 1});
  write_run_directory(saved, scratch.path("first"), {}, run);
  const auto loaded = load_run(scratch.path("first"), run);
  EXPECT_EQ(std::get<TextColumn>(loaded->tables.at("one").columns[0].values).levels, names);
  EXPECT_EQ(loaded->groups.at(0).group, "a/b");
  write_run_directory(*loaded, scratch.path("second"), {}, run);
  for (const std::string& file :
       Record::from_json(scratch.read("first/run.json")).names("contents/files")) {
    EXPECT_EQ(scratch.read("second/" + file), scratch.read("first/" + file)) << file;
  }
}

TEST(LoadRun, RejectsInvalidMetadata) {
  testing::Scratch scratch;
  const auto load = [&] { return load_run(scratch.path("run"), RunContext({.threads = 1})); };
  EXPECT_THAT(load, fails_with<InputError>("no run.json"));
  scratch.write("run/run.json", R"({"format_version": 99})");
  EXPECT_THAT(load, fails_with<InputError>("upgrade regwire"));
  scratch.write("run/run.json", R"({"format_version": 1, "contents": {"others": ["../secret"]}})");
  EXPECT_THAT(load, fails_with<InputError>("not the name of a file in its directory"));
  scratch.write("run/run.json",
                R"({"format_version": 1, "contents": {"tables": {"t": ["float"]}}})");
  scratch.write("run/t.tsv", "score\n0.12");
  EXPECT_THAT(load, fails_with<InputError>("truncated"));
}

}  // namespace
}  // namespace regwire
