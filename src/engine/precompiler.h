// Compiles units with precompiled headers. It has each header that its policy chooses made as one
// more action of the queue. No unit waits for that: those that start earlier are compiled plainly.
#pragma once

#include "kflags/engine/action_queue.h"
#include "kflags/engine/memory_keeper.h"
#include "kflags/engine/precompile_policy.h"

namespace kflags {

// Safe on any thread.
class Precompiler {
 public:
  // The precompiled headers that exist at one time have at most `mostBytes`.
  Precompiler(const BuildRequest& request, UnitCache& cache, MemoryKeeper& memory,
              Progress& progress, ActionQueue& queue, uint64_t mostBytes);

  // Like UnitCache::lookUp. After a miss, compile() has to follow, with the same look-up.
  Lookup lookUp(CompileRequest request);

  // Like MemoryKeeper::compile, with a precompiled header if one is ready.
  CompileResult compile(CompileRequest request, const Lookup& lookup);

 private:
  struct ReadyHeader {
    Precompilation made;
    int64_t gainMilliseconds = 0;  // Negative if too many units were compiled twice.
  };

  [[nodiscard]] bool isForced() const { return request_.precompiles == Precompiles::kAlways; }
  std::optional<Digest> claim(const Lookup& lookup);
  void make(const CompileRequest& unit, const Digest& opening);
  std::optional<Digest> start(const Lookup& lookup, CompileRequest& request);
  void finish(const Lookup& lookup, const std::optional<Digest>& taken,
              const CompileResult& result);
  void release(const Digest& opening);

  const BuildRequest& request_;
  UnitCache& cache_;
  MemoryKeeper& memory_;
  Progress& progress_;
  ActionQueue& queue_;
  std::mutex mutex_;
  PrecompilePolicy policy_;
  uint64_t freeBytes_;
  std::unordered_map<uint64_t, ReadyHeader> headers_;  // By their openings.
};

}  // namespace kflags
