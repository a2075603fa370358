// The scheduler, with actions that start no process.
#include <atomic>
#include <future>

#include "harness.h"
#include "kflags/engine/action_queue.h"

namespace kflags {
namespace {

struct Recorder {
  ActionQueue::Id add(char name, std::vector<ActionQueue::Id> needs = {}, int64_t rank = 0,
                      bool goesWell = true) {
    const auto run = [this, name, goesWell] {
      order += name;
      return goesWell;
    };
    return queue.add({run, std::move(needs), [rank] { return ActionQueue::Rank{rank}; }});
  }

  ActionQueue queue;
  std::string order;
};

TEST_CASE("ready actions start by rank, and then in the order added", "[quick]") {
  Recorder steps;
  const ActionQueue::Id slow = steps.add('a', {}, 2);
  steps.add('b', {}, 1);
  steps.add('c', {}, 2);
  steps.add('d', {slow}, 0);
  steps.queue.run({1});
  CHECK(steps.order == "badc");
}

TEST_CASE("a rank is asked for once the action is ready", "[quick]") {
  Recorder steps;
  int64_t learnt = 0;
  const ActionQueue::Id learn = steps.queue.add({[&] { return (learnt = 9) > 0; }});
  steps.queue.add({[&] { return !(steps.order += 'x').empty(); },
                   {learn},
                   [&] { return ActionQueue::Rank{learnt}; }});
  steps.add('y', {}, 5);
  steps.queue.run({1});
  CHECK(steps.order == "yx");
}

TEST_CASE("a failed action stops only what needs it", "[quick]") {
  Recorder steps;
  const ActionQueue::Id good = steps.add('a');
  const ActionQueue::Id bad = steps.add('b', {}, 0, false);
  steps.add('d', {steps.add('c', {good, bad})});
  steps.add('e', {good});
  steps.queue.run({1});
  CHECK(steps.order == "abe");
}

TEST_CASE("an exception starts nothing more, and reaches the caller", "[quick]") {
  Recorder steps;
  steps.add('a');
  steps.queue.add({[]() -> bool { throw Error("no compiler"); }});
  steps.add('b');
  CHECK_THROWS_AS(steps.queue.run({1}), Error);
  CHECK(steps.order == "a");
}

TEST_CASE("a link starts while an unrelated compile still runs", "[quick]") {
  ActionQueue queue;
  std::promise<void> linked;
  bool overlapped = false;
  queue.add({[&] {
    return overlapped =
               linked.get_future().wait_for(std::chrono::minutes(1)) == std::future_status::ready;
  }});
  const auto link = [&] {
    linked.set_value();
    return true;
  };
  queue.add({link, {queue.add({[] { return true; }})}});
  queue.run({2});
  CHECK(overlapped);
}

TEST_CASE("on many threads each action runs once, after all that it needs", "[quick]") {
  constexpr size_t kCount = 2000;
  constexpr unsigned kThreads = 4;
  ActionQueue queue;
  std::vector<std::atomic<int>> runs(kCount);
  std::atomic<unsigned> running = 0;
  std::atomic<int> faults = 0;
  for (size_t i = 0; i < kCount; ++i) {
    const std::vector<size_t> needs = i < 8 ? std::vector<size_t>() : std::vector{i / 2, i / 3};
    const auto run = [&, i, needs] {
      if (++running > kThreads) ++faults;
      for (const size_t needed : needs) faults += runs[needed] == 1 ? 0 : 1;
      ++runs[i];
      --running;
      return true;
    };
    queue.add({run, needs});
  }
  queue.run({kThreads});
  CHECK(faults == 0);
  CHECK(std::count(runs.begin(), runs.end(), 1) == kCount);
}

}  // namespace
}  // namespace kflags
