// Sorts failed compiles by their first error, and finds the cause of each such error.
#pragma once

#include "attempts.h"

namespace kflags {

class FailureCauses {
 public:
  FailureCauses(const Project& project, const CoverRequest& request, BranchMap& map,
                Attempts& attempts);

  // Compiles until some cause explains each of these failures.
  void explain(const std::vector<const Attempt*>& failures);

  // For each unit: where no known error stops it.
  [[nodiscard]] std::vector<Formula> limits() const;
  [[nodiscard]] bool stopsAnyUnitAt(const Point& point) const;

  // Errors that have one cause are one failure.
  [[nodiscard]] std::vector<CoverFailure> report() const;

 private:
  struct Cause {
    std::string identity;  // Of the error.
    size_t region = Region::kNone;
    std::vector<const Attempt*> failures = {};
    // What the error needs beyond that its line is compiled. It grows by one term for each way to
    // the error that has been found.
    Formula values = {};
    size_t ways = 0;
    const Attempt* smallest = nullptr;
  };

  [[nodiscard]] Formula whereCompiled(const Cause& cause, size_t unit) const;
  [[nodiscard]] Alternatives conditionOf(const Cause& cause) const;
  [[nodiscard]] std::set<size_t> unitsStoppedBy(const Cause& cause) const;
  void shrink(Cause& cause, const std::map<size_t, std::vector<Point>>& passing,
              std::unique_lock<std::mutex>& lock);
  void tryNearerUnit(Cause& cause, std::unique_lock<std::mutex>& lock);
  [[nodiscard]] CoverFailure failureOf(const Cause& cause) const;

  const Project& project_;
  const CoverRequest& request_;
  BranchMap& map_;
  Attempts& attempts_;
  std::vector<Cause> causes_;
};

}  // namespace kflags
