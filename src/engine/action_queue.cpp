// Schedules the actions of a dependency graph by rank.
#include "kflags/engine/action_queue.h"

namespace kflags {

ActionQueue::Id ActionQueue::add(Action action) {
  const std::lock_guard lock(mutex_);
  const Id id = nodes_.size();
  for (const Id needed : action.needs) nodes_.at(needed).users.push_back(id);
  const size_t waiting = action.needs.size();
  nodes_.push_back({std::move(action), waiting});
  if (waiting == 0) makeReady(id);
  changed_.notify_all();
  return id;
}

void ActionQueue::makeReady(Id id) {
  const Action& action = nodes_[id].action;
  ready_.emplace(action.rank ? action.rank() : Rank(), id);
}

void ActionQueue::work(Slots& slots) {
  std::unique_lock lock(mutex_);
  while (true) {
    changed_.wait(lock, [&] { return failure_ || !ready_.empty() || running_ == 0; });
    if (failure_ || ready_.empty()) return;
    // The action is chosen once there is a slot, as a better one may be ready by then.
    lock.unlock();
    const HeldSlot slot(slots);
    lock.lock();
    if (failure_ || ready_.empty()) continue;
    const Node& node = nodes_[ready_.extract(ready_.begin()).value().second];
    ++running_;
    try {
      lock.unlock();
      const bool wentWell = node.action.run();
      lock.lock();
      for (const Id user : node.users) {
        if (wentWell && --nodes_[user].waiting == 0) makeReady(user);
      }
    } catch (...) {
      if (!lock.owns_lock()) lock.lock();
      if (!failure_) failure_ = std::current_exception();
    }
    --running_;
    changed_.notify_all();
  }
}

void ActionQueue::run(Concurrency concurrency) {
  Slots slots(concurrency.working);
  const unsigned threads = concurrency.working + concurrency.waiting;
  parallelFor(std::min<size_t>(threads, nodes_.size()), threads,
              [&](size_t /*worker*/) { work(slots); });
  if (failure_) std::rethrow_exception(failure_);
}

}  // namespace kflags
