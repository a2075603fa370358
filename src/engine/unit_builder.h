// Takes the units of a variant through the cache, and tells the user.
#pragma once

#include "kflags/engine/progress.h"
#include "outputs.h"
#include "precompiler.h"
#include "step_result.h"
#include "variant_setups.h"

namespace kflags {

// Different units may be built on different threads at once.
class UnitBuilder {
 public:
  UnitBuilder(const PlannedVariant& planned, const BuildRequest& request, VariantSetups& setups,
              Precompiler& precompiler, Outputs& outputs, Progress& progress);

  // Takes the unit's object from the cache if that needs no preprocessor. A hit goes to results(),
  // not into the returned Lookup.
  Lookup lookUp(size_t unit);

  // Compiles the unit unless the look-up has found it. `failureNote` is added to the messages of a
  // failure.
  void compile(size_t unit, const Lookup& lookup, const std::string& failureNote);

  [[nodiscard]] const std::vector<StepResult>& results() const { return results_; }

 private:
  CompileRequest requestFor(size_t unit);
  void settle(size_t unit, const CompileRequest& request, const CompileResult& result);

  const PlannedVariant& planned_;
  const BuildRequest& request_;
  VariantSetups& setups_;
  Precompiler& precompiler_;
  Outputs& outputs_;
  Progress& progress_;
  std::vector<StepResult> results_;
};

}  // namespace kflags
