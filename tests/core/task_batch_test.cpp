#include "core/tasks.hpp"

#include <atomic>
#include <filesystem>
#include <fstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/task_batch.hpp"
#include "regwire/core/errors.hpp"
#include "regwire/core/random.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using ::testing::ElementsAre;

constexpr Index task_count = 8;

std::string make_content(Index task) {
  return std::string(task * 7, static_cast<char>('a' + task));
}

class CheckpointedTasks : public ::testing::Test {
 protected:
  [[nodiscard]] std::shared_ptr<CheckpointLog> open_log(
      std::optional<std::uint64_t> identity = 1,
      std::chrono::milliseconds checkpoint_delay = 0ms) const {
    return std::make_shared<CheckpointLog>(
        scratch.path(""), [identity] { return identity; }, checkpoint_delay);
  }

  static RunContext make_run(std::shared_ptr<CheckpointLog> log, TaskExecutor executor = {},
                             int threads = 1) {
    return RunContext({.threads = threads,
                       .checkpoint_store =
                           std::make_shared<CheckpointStore>(std::move(log), std::move(executor))});
  }

  static void run_until_cancelled(Index stop, const RunContext& run) {
    const auto compute = [stop](Index task) {
      return task < stop ? make_content(task) : throw Cancelled();
    };
    EXPECT_THROW((void)compute_task_bytes(run, "work", task_count, compute), Cancelled);
  }

  /// Runs to the end, checks every part, and gives how many had to be computed.
  static int run_and_count_computed(const RunContext& run) {
    std::atomic<int> computed = 0;
    const auto results = compute_task_bytes(run, "work", task_count, [&](Index task) {
      ++computed;
      return make_content(task);
    });
    for (Index task = 0; task < task_count; ++task) EXPECT_EQ(results[task], make_content(task));
    return computed;
  }

  [[nodiscard]] fs::path get_log_file() const { return *fs::directory_iterator(scratch.path("")); }

  testing::Scratch scratch;
};

TEST_F(CheckpointedTasks, ResumesAtAnyThreadCount) {
  run_until_cancelled(5, make_run(open_log()));
  const auto log = open_log();
  EXPECT_EQ(run_and_count_computed(make_run(log, {}, 3)), 3);
  EXPECT_EQ(log->resumed_count(), 5);
  log->remove_files();
  EXPECT_TRUE(fs::is_empty(scratch.path("")));
}

TEST_F(CheckpointedTasks, AnotherRunNeitherUsesNorRemovesCheckpoints) {
  run_until_cancelled(5, make_run(open_log(1)));
  EXPECT_EQ(run_and_count_computed(make_run(open_log(2))), task_count);
  EXPECT_EQ(run_and_count_computed(make_run(open_log(1))), 3);
}

TEST_F(CheckpointedTasks, RunWithoutIdentityWritesNoCheckpoint) {
  run_until_cancelled(5, make_run(open_log(std::nullopt)));
  EXPECT_TRUE(fs::is_empty(scratch.path("")));
}

TEST_F(CheckpointedTasks, AShortRunNeitherHashesNorWrites) {
  const auto throw_if_identified = []() -> std::optional<std::uint64_t> {
    throw Error("identified");
  };
  EXPECT_EQ(run_and_count_computed(make_run(
                std::make_shared<CheckpointLog>(scratch.path(""), throw_if_identified, 1h))),
            task_count);
  EXPECT_TRUE(fs::is_empty(scratch.path("")));
}

TEST_F(CheckpointedTasks, CorruptedLogDoesNotChangeTheResult) {
  Random random(1);
  for (int trial = 0; trial < 100; ++trial) {
    open_log()->remove_files();
    run_and_count_computed(make_run(open_log()));
    const Index offset = random.draw_index(static_cast<Index>(fs::file_size(get_log_file())));
    if (trial % 2 == 0) {
      fs::resize_file(get_log_file(), offset);
    } else {
      std::fstream file(get_log_file(), std::ios::in | std::ios::out | std::ios::binary);
      const auto flipped = static_cast<char>(~file.seekg(offset).get());
      file.seekp(offset).put(flipped);
    }
    EXPECT_GE(run_and_count_computed(make_run(open_log())), 1);
    EXPECT_EQ(run_and_count_computed(make_run(open_log())), 0);
  }
}

TEST_F(CheckpointedTasks, NestedBatchesHaveDistinctKeys) {
  std::vector<std::string> computed;
  const auto groups = [&](const RunContext& run, const std::string& stop) {
    return compute_tasks_sequentially(run, "groups", 3, [&](Index group) {
      const auto inner = compute_task_bytes(run, "work", 2, [&](Index task) {
        const auto name = fmt::format("{}.{}", group, task);
        return name == stop ? throw Cancelled() : computed.emplace_back(name);
      });
      return inner[0] + inner[1];
    });
  };
  EXPECT_THROW(groups(make_run(open_log()), "1.1"), Cancelled);
  computed.clear();
  EXPECT_THAT(groups(make_run(open_log()), ""), ElementsAre("0.00.1", "1.01.1", "2.02.1"));
  EXPECT_THAT(computed, ElementsAre("1.1", "2.0", "2.1"));
}

TEST_F(CheckpointedTasks, BatchesInsideParallelTasksAreNotCheckpointed) {
  for (const Index expected : {task_count, Index{0}}) {
    const RunContext run = make_run(open_log(), {}, 2);
    std::atomic<int> computed = 0;
    (void)compute_task_bytes(run, "outer", 4, [&](Index /*part*/) {
      computed += run_and_count_computed(run);
      return std::string();
    });
    EXPECT_EQ(computed, 4 * expected);
  }
}

TEST_F(CheckpointedTasks, ExecutorResultsAreCheckpointedAndNotRecomputed) {
  run_until_cancelled(2, make_run(open_log()));
  const auto executor = [](TaskBatch& batch) {
    EXPECT_THAT(batch.list_pending_tasks(), ElementsAre(2, 3, 4, 5, 6, 7));
    batch.set_result(6, make_content(6));
  };
  EXPECT_EQ(run_and_count_computed(make_run(open_log(), executor)), 5);
  EXPECT_EQ(run_and_count_computed(make_run(open_log())), 0);
}

}  // namespace
}  // namespace regwire
