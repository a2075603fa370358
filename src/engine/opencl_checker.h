// Has the OpenCL compilers check a variant's embedded sources. A pass is cached.
#pragma once

#include "kflags/cache/store.h"
#include "kflags/engine/progress.h"
#include "planned_variant.h"
#include "step_result.h"

namespace kflags {

// Different sources may be checked on different threads at once.
class OpenclChecker {
 public:
  OpenclChecker(const PlannedVariant& planned, const BuildRequest& request, Store& store,
                Progress& progress)
      : planned_(planned),
        request_(request),
        store_(store),
        progress_(progress),
        results_(planned.embedded.size()) {}

  bool check(size_t unit);  // False if the source does not compile.

  [[nodiscard]] const std::vector<StepResult>& results() const { return results_; }

 private:
  StepResult compile(const EmbeddedSource& source, const std::string& text,
                     const std::string& options, const LocalKey<bool>& key);

  const PlannedVariant& planned_;
  const BuildRequest& request_;
  Store& store_;
  Progress& progress_;
  std::vector<StepResult> results_;
};

}  // namespace kflags
