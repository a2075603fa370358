// What all forms of `kflags cover` start with, and the results that they all have.
#pragma once

#include "kflags/branches/reach.h"
#include "kflags/cover/cover.h"
#include "kflags/engine/unit_trials.h"

namespace kflags {

// Runs `work`, and turns TooHard into an Error. Throws if the manifest has no targets.
void withSolver(const Project& project, const std::function<void()>& work);

struct MappedProject {
  // `what` needs no toolchain and no jobs.
  MappedProject(const Project& project, const CoverRequest& request, MapRequest what,
                UnitTrials& trials);

  // Why a region is not reachable; empty if it is.
  [[nodiscard]] std::string whyUnreached(size_t region) const;

  // Has every file, and what rules variants out. `uncoveredReason` is for the reachable regions.
  [[nodiscard]] CoverResults results(
      const std::vector<bool>& isCovered,
      const std::function<std::string(size_t)>& uncoveredReason) const;

  const Project& project;
  const CoverRequest& request;
  const std::unique_ptr<BranchMap> map;
  const RegionReach regions;
  const std::vector<Alternatives> written;  // By region, with what is unknown left in.
};

Coverage coverageOf(Reach reach, bool isCovered);

}  // namespace kflags
