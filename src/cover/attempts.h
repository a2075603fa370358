// Compiles units, or builds whole variants, at points of a map. It remembers each outcome.
#pragma once

#include "cover_plan.h"
#include "kflags/cover/cover.h"
#include "kflags/engine/unit_trials.h"
#include "tool_errors.h"

namespace kflags {

// In place of a unit: the whole build of a variant.
inline constexpr size_t kWholeBuild = SIZE_MAX;

struct Attempt {
  Point point;
  size_t unit;
  UnitTrial::Outcome outcome = UnitTrial::Outcome::kPassed;
  bool wasReused = false;
  std::string failedStep = {};  // The source, or the target whose link has failed.
  std::string messages = {};
  std::vector<ToolError> errors = {};

  [[nodiscard]] bool hasFailed() const { return outcome == UnitTrial::Outcome::kFailed; }
  [[nodiscard]] bool hasError(const std::string& identity) const;
};

class Attempts {
 public:
  Attempts(const Project& project, const CoverRequest& request, const BranchMap& map,
           UnitTrials& trials, Console& console);

  // For each variant, an attempt for each of its units. The variants are numbered from `first`.
  std::vector<std::vector<const Attempt*>> compile(const std::vector<PlannedCompiles>& plan,
                                                   size_t first);
  // Each variant gets its folder, as from `kflags build`. There is an attempt for each failed step.
  std::vector<std::vector<const Attempt*>> build(const std::vector<Point>& points);

  // For threads that share the solver under the lock, which is released while a unit compiles.
  const Attempt& retry(const Point& point, size_t unit, std::unique_lock<std::mutex>& lock);

  [[nodiscard]] std::vector<Point> passingPointsOf(size_t unit) const;
  [[nodiscard]] const std::deque<Attempt>& all() const { return attempts_; }
  [[nodiscard]] size_t retryCount() const { return retries_; }

 private:
  Attempt& add(const Point& point, size_t unit, const UnitTrial& trial);
  std::vector<const Attempt*> addBuild(const Point& point, const BuildReport& report);
  std::vector<BuildReport> buildIn(const Project& project, const std::vector<Point>& points);

  const Project& project_;
  const CoverRequest& request_;
  const BranchMap& map_;
  UnitTrials& trials_;
  Console& console_;
  std::deque<Attempt> attempts_;
  std::map<std::pair<Strings, size_t>, const Attempt*> known_;  // By the -D options and the unit.
  size_t retries_ = 0;
};

// The request's selection, with the point's values on top.
Selection selectionAt(const BranchMap& map, const CoverRequest& request, const Point& point);

Strings defineOptions(const Selection& selection);  // Each as -DNAME=VALUE.

}  // namespace kflags
