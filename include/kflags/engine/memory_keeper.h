// Runs compiles within the machine's memory, and remembers how much each unit took.
#pragma once

#include "kflags/cache/unit_cache.h"
#include "kflags/engine/memory_gate.h"
#include "kflags/engine/progress.h"
#include "kflags/support/slots.h"

namespace kflags {

// Safe on any thread.
class MemoryKeeper {
 public:
  // Throws if KFLAGS_MEMORY is no size.
  MemoryKeeper(Store& store, Progress& progress, const BuildRequest& request);

  // A compile that the system kills beside others gets one more try, alone. While another machine
  // compiles, the job holds neither memory nor its thread's slot.
  CompileResult compile(UnitCache& cache, const CompileRequest& request);

  // For a compile outside the cache: waits until it fits. It holds the memory until the result is
  // destroyed.
  std::shared_ptr<void> reserve(const CompileRequest& request);

  // Likewise for making a precompiled header of this unit, but it never waits. Null if memory is
  // short.
  std::shared_ptr<void> reserveToPrecompile(const CompileRequest& request);

 private:
  std::shared_ptr<void> enter(uint64_t bytes);

  Store& store_;
  Progress& progress_;
  unsigned jobs_;
  MemoryGate gate_;
  Slots remoteSlots_;
};

}  // namespace kflags
