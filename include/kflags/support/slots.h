// Limits how many threads work at once, while further threads wait for something outside the
// machine.
#pragma once

#include <condition_variable>
#include <mutex>

namespace kflags {

class Slots {
 public:
  explicit Slots(unsigned count) : free_(count) {}

 private:
  friend class HeldSlot;
  friend class IdleWait;

  void takeForNewJob();
  void takeBack();  // Comes before any new job.
  void release();

  std::mutex mutex_;
  std::condition_variable forNewJobs_;
  std::condition_variable forReturningJobs_;
  unsigned free_;
  unsigned returning_ = 0;
};

// Waits for a slot, and holds it for this thread.
class HeldSlot {
 public:
  explicit HeldSlot(Slots& slots);
  HeldSlot(const HeldSlot&) = delete;
  HeldSlot& operator=(const HeldSlot&) = delete;
  ~HeldSlot();

 private:
  Slots& slots_;
  Slots* outer_;
};

// While this lives, other threads may use this thread's slot, if it has one. The destructor waits
// to get a slot back, so no mutex may be locked at that point. A job that waits for another job
// must do so under an IdleWait, or the other may never get a slot to finish.
class IdleWait {
 public:
  IdleWait();
  IdleWait(const IdleWait&) = delete;
  IdleWait& operator=(const IdleWait&) = delete;
  ~IdleWait();

 private:
  Slots* slots_;
};

}  // namespace kflags
