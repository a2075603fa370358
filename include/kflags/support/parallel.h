// Runs independent jobs on several threads.
#pragma once

#include <cstddef>
#include <functional>

namespace kflags {

// Calls `job` for 0 .. count-1, starting them in that order on at most `threads` threads. After an
// exception no further job starts; the first one is rethrown once the running jobs have ended.
void parallelFor(size_t count, unsigned threads, const std::function<void(size_t)>& job);

struct Concurrency {
  unsigned working;      // Jobs that use this machine at once.
  unsigned waiting = 0;  // Further jobs, which are under an IdleWait.
};

// Likewise, but a job under an IdleWait lets a further one start.
void parallelFor(size_t count, Concurrency concurrency, const std::function<void(size_t)>& job);

// Runs a job that may hang in a library on another thread, and waits for it. After a timeout, which
// returns false, or after Interrupted, the job keeps running, so it must own all that it uses.
bool finishesWithin(unsigned seconds, std::function<void()> job);

}  // namespace kflags
