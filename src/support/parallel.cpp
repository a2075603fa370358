// Runs jobs on threads that last for one call; there is no pool.
#include "kflags/support/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <future>
#include <thread>
#include <vector>

#include "kflags/support/process.h"
#include "kflags/support/slots.h"

namespace kflags {

void parallelFor(size_t count, unsigned threads, const std::function<void(size_t)>& job) {
  std::atomic<size_t> next = 0;
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&] {
    for (size_t index = next++; index < count && !failed; index = next++) {
      try {
        job(index);
      } catch (...) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
    }
  };
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < std::min<size_t>(threads, count)) others.emplace_back(work);
    work();
  }
  if (failure) std::rethrow_exception(failure);
}

void parallelFor(size_t count, Concurrency concurrency, const std::function<void(size_t)>& job) {
  Slots slots(concurrency.working);
  std::atomic<size_t> next = 0;
  parallelFor(count, concurrency.working + concurrency.waiting, [&](size_t /*turn*/) {
    const HeldSlot slot(slots);
    job(next++);  // Threads get their slots in any order.
  });
}

bool finishesWithin(unsigned seconds, std::function<void()> job) {
  using Clock = std::chrono::steady_clock;
  std::packaged_task<void()> task(std::move(job));
  std::future<void> done = task.get_future();
  std::thread(std::move(task)).detach();
  const Clock::time_point end = Clock::now() + std::chrono::seconds(seconds);
  while (done.wait_for(std::chrono::milliseconds(50)) != std::future_status::ready) {
    throwIfInterrupted();
    if (Clock::now() >= end) return false;
  }
  done.get();
  return true;
}

}  // namespace kflags
