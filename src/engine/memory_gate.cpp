#include "kflags/engine/memory_gate.h"

#include <utility>

#include "kflags/support/process.h"
#include "kflags/support/slots.h"

namespace kflags {

// Asking how much is free now also notices other programs, and jobs that take more than expected.
bool MemoryGate::hasRoomFor(uint64_t bytes) {
  const uint64_t free = available_().value_or(kAll);
  if (running_ == 0) budget_ = free;
  return bytes <= budget_ - held_ && bytes <= free;
}

std::shared_ptr<void> MemoryGate::enter(uint64_t bytes,
                                        const std::function<void(uint64_t)>& onWait) {
  std::optional<IdleWait> idle;
  std::unique_lock lock(mutex_);
  while (!hasRoomFor(bytes) && running_ > 0) {
    if (!idle) idle.emplace();
    if (!std::exchange(hasWaited_, true)) onWait(budget_);
    left_.wait_until(lock, std::chrono::system_clock::now() + std::chrono::milliseconds(100));
    throwIfInterrupted();
  }
  return hold(std::min(bytes, budget_));
}

std::shared_ptr<void> MemoryGate::enterIfAmple(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  return !hasWaited_ && hasRoomFor(bytes) ? hold(bytes) : nullptr;
}

std::shared_ptr<void> MemoryGate::hold(uint64_t bytes) {
  held_ += bytes;
  ++running_;
  return {this, [this, bytes](void*) {
            const std::lock_guard leaving(mutex_);
            held_ -= bytes;
            --running_;
            left_.notify_all();
          }};
}

uint64_t MemoryGate::usualPeak() {
  constexpr uint64_t kFirstGuess = uint64_t{512} << 20;
  const std::lock_guard lock(mutex_);
  return knownJobs_ == 0 ? kFirstGuess : knownBytes_ / knownJobs_;
}

void MemoryGate::learn(uint64_t peak) {
  const std::lock_guard lock(mutex_);
  knownBytes_ += peak;
  ++knownJobs_;
}

}  // namespace kflags
