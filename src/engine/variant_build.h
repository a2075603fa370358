// The actions that build one variant, and what came of them.
#pragma once

#include "kflags/cache/cache.h"
#include "kflags/engine/action_queue.h"
#include "opencl_checker.h"
#include "target_builder.h"
#include "unit_builder.h"

namespace kflags {

// How many variants have queued each unit, by the unit's key. A unit's second compile mostly finds
// the first one's object, and would only wait if both ran at once, so it gets a later rank.
using Turns = std::unordered_map<uint64_t, int64_t>;

class VariantBuild {
 public:
  VariantBuild(const PlannedVariant& planned, const BuildRequest& request, Toolchain& toolchain,
               Cache& cache, Precompiler& precompiler, Progress& progress);

  // The actions refer to this object and to `turns`.
  void addActionsTo(ActionQueue& queue, Turns& turns);

  // Publishes the new artifacts, unless a failed target's old artifact would lie beside them, and
  // saves the folder's history. Returns the output files if the build may be certified.
  std::optional<std::vector<WatchedFile>> finish();

  [[nodiscard]] BuildReport report() const;

 private:
  std::function<bool()> guarded(std::function<bool()> step);
  [[nodiscard]] bool holdsForAll(bool (*test)(const StepResult&)) const;

  const PlannedVariant& planned_;
  const BuildRequest& request_;
  Toolchain& toolchain_;
  Progress& progress_;
  VariantSetups setups_;
  Outputs outputs_;
  LinkRunner links_;
  UnitBuilder units_;
  OpenclChecker opencl_;
  TargetBuilder targets_;
  std::vector<Lookup> lookups_;

  std::atomic<bool> isStopped_ = false;
  std::mutex mutex_;
  std::vector<Diagnostic> errors_;
  std::vector<std::string> compilers_;  // Versions, by profile, if the request measures.
  bool isHeldBack_ = false;             // The artifacts were not published.
};

// The report of a variant whose steps had these results.
BuildReport reportOf(const PlannedVariant& planned, const std::vector<StepResult>& units,
                     const std::vector<StepResult>& openclUnits,
                     const std::vector<StepResult>& targets);

}  // namespace kflags
