// Lets only as many compiles run at once as fit in memory. It knows nothing of what they compile.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace kflags {

// Safe on any thread.
class MemoryGate {
 public:
  using Gauge = std::function<std::optional<uint64_t>()>;

  // `available` gives the bytes that are free now. Its value with no job running is the budget.
  explicit MemoryGate(Gauge available) : available_(std::move(available)) {}

  // A job that asks for this many bytes runs alone.
  static constexpr uint64_t kAll = UINT64_MAX;

  // Waits until the job fits, or until nothing else runs. The job holds the memory until the result
  // is destroyed. `onWait` is called for the first job that has to wait, with the budget.
  std::shared_ptr<void> enter(uint64_t bytes, const std::function<void(uint64_t)>& onWait);

  // For a job that may be left out. Null unless it fits now, and no job has had to wait so far.
  std::shared_ptr<void> enterIfAmple(uint64_t bytes);

  // The estimate for a job that has never run: the mean of the peaks given to learn().
  uint64_t usualPeak();
  void learn(uint64_t peak);

 private:
  bool hasRoomFor(uint64_t bytes);
  std::shared_ptr<void> hold(uint64_t bytes);

  Gauge available_;
  std::mutex mutex_;
  std::condition_variable left_;
  uint64_t budget_ = kAll;
  uint64_t held_ = 0;
  size_t running_ = 0;
  bool hasWaited_ = false;
  uint64_t knownBytes_ = 0;
  uint64_t knownJobs_ = 0;
};

}  // namespace kflags
