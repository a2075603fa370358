// Runs actions on several threads, each as soon as the actions that it needs have succeeded.
// The queue knows nothing of what the actions do.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "kflags/support/parallel.h"
#include "kflags/support/slots.h"
#include "kflags/support/text.h"

namespace kflags {

class ActionQueue {
 public:
  using Id = size_t;

  // Of the ready actions, the least in rank starts first, and of equals the one added first.
  using Rank = std::array<int64_t, 3>;

  struct Action {
    std::function<bool()> run;  // After false, the dependent actions never run.
    std::vector<Id> needs = {};
    std::function<Rank()> rank = {};  // Called once the action is ready, under a lock.
  };

  // A running action may add one that needs no other.
  Id add(Action action);

  // Returns when nothing more can run. After an exception no further action starts; the first one
  // is rethrown once the running actions have ended.
  void run(Concurrency concurrency);

 private:
  struct Node {
    Action action;
    size_t waiting;  // The number of needed actions that have not finished.
    std::vector<Id> users = {};
  };

  void makeReady(Id id);
  void work(Slots& slots);

  std::deque<Node> nodes_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::set<std::pair<Rank, Id>> ready_;
  size_t running_ = 0;
  std::exception_ptr failure_;
};

}  // namespace kflags
