#include "regwire/core/run_context.hpp"

#include <atomic>
#include <thread>

#include <gtest/gtest.h>

#include "regwire/core/errors.hpp"
#include "support/scratch.hpp"

namespace regwire {
namespace {

TEST(RunContext, NestedLoopsVisitEveryItemOnce) {
  const RunContext run({.threads = 3});
  std::vector<int> visits(700);
  run.parallel_for(7, [&](Index outer) {
    run.parallel_blocks(100, 16, [&](Index first, Index size) {
      for (Index index = first; index < first + size; ++index) ++visits[outer * 100 + index];
    });
  });
  EXPECT_THAT(visits, ::testing::Each(1));
}

TEST(RunContext, RethrowsTheEarliestFailure) {
  const RunContext run({.threads = 4});
  const auto fail_from_five = [](Index task) {
    if (task >= 5) throw InputError("task " + std::to_string(task) + ".");
  };
  EXPECT_THAT([&] { run.parallel_for(50, fail_from_five); },
              testing::fails_with<InputError>("task 5."));
}

TEST(RunContext, CallbackRunsOnTheCallingThreadAndCanStopTheRun) {
  const auto caller = std::this_thread::get_id();
  std::atomic<bool> is_other_thread = false;
  const RunContext run({.threads = 3, .on_progress = [&](const Progress&) {
                          if (std::this_thread::get_id() != caller) is_other_thread = true;
                          return false;
                        }});
  const auto loop_until_cancelled = [&](Index) {
    while (true) run.throw_if_cancelled();
  };
  EXPECT_THROW(run.parallel_for(8, loop_until_cancelled, "stage"), Cancelled);
  EXPECT_FALSE(is_other_thread);
}

}  // namespace
}  // namespace regwire
