// Chooses variants that together meet many conditions, and then the fewest units of each.
#pragma once

#include "kflags/branches/branch_map.h"

namespace kflags {

struct CoverGoals {
  std::vector<size_t> certain;    // Regions to compile for sure.
  std::vector<size_t> undecided;  // Undecided regions, to compile as far as the switches decide.
};

struct PlannedCompiles {
  Point point;
  std::vector<size_t> units;
  std::vector<size_t> regions;  // The certain goals that this variant is there for.
};

// `limits` is empty, or has for each unit the variants in which it may be compiled. A goal that no
// valid variant meets is left out.
std::vector<PlannedCompiles> planCompiles(BranchMap& map, const CoverGoals& goals,
                                          std::span<const Formula> limits);

// Calls `visit` for each region that these units surely compile at the point, at least once.
void forEachCompiledRegion(BranchMap& map, const Point& point, std::span<const size_t> units,
                           const std::function<void(size_t region)>& visit);

}  // namespace kflags
