// Takes the units of a variant through the cache, and tells the user.
#pragma once

#include "memory_keeper.h"
#include "outputs.h"
#include "progress.h"
#include "step_result.h"
#include "variant_setups.h"

namespace kflags {

// Each unit on any thread.
class UnitBuilder {
 public:
  UnitBuilder(const PlannedVariant& planned, const BuildRequest& request, VariantSetups& setups,
              UnitCache& cache, MemoryKeeper& memory, Outputs& outputs, Progress& progress);

  // Settles the unit if that needs no process. The lookup has no result.
  Lookup lookUp(size_t unit);

  // Settles it if it is still pending. `failureNote` is added to the messages of a failure.
  void compile(size_t unit, const std::string& failureNote);

  [[nodiscard]] const std::vector<StepResult>& results() const { return results_; }

 private:
  CompileRequest requestFor(size_t unit);
  void settle(size_t unit, const CompileRequest& request, const CompileResult& result);

  const PlannedVariant& planned_;
  const BuildRequest& request_;
  VariantSetups& setups_;
  UnitCache& cache_;
  MemoryKeeper& memory_;
  Outputs& outputs_;
  Progress& progress_;
  std::vector<StepResult> results_;
};

}  // namespace kflags
