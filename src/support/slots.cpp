#include "kflags/support/slots.h"

#include <utility>

namespace kflags {
namespace {

thread_local Slots* slotsOfThread = nullptr;

}  // namespace

void Slots::takeForNewJob() {
  std::unique_lock lock(mutex_);
  forNewJobs_.wait(lock, [&] { return free_ > returning_; });
  --free_;
}

void Slots::takeBack() {
  std::unique_lock lock(mutex_);
  ++returning_;
  forReturningJobs_.wait(lock, [&] { return free_ > 0; });
  --returning_;
  --free_;
}

void Slots::release() {
  const std::lock_guard lock(mutex_);
  ++free_;
  (free_ > returning_ ? forNewJobs_ : forReturningJobs_).notify_one();
}

HeldSlot::HeldSlot(Slots& slots) : slots_(slots), outer_(std::exchange(slotsOfThread, &slots)) {
  slots_.takeForNewJob();
}

HeldSlot::~HeldSlot() {
  slots_.release();
  slotsOfThread = outer_;
}

IdleWait::IdleWait() : slots_(std::exchange(slotsOfThread, nullptr)) {
  if (slots_ != nullptr) slots_->release();
}

IdleWait::~IdleWait() {
  if (slots_ != nullptr) slots_->takeBack();
  slotsOfThread = slots_;
}

}  // namespace kflags
