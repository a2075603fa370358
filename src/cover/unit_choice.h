// Of all units of some variants, chooses few that together compile the goals: a greedy set cover.
#pragma once

#include "cover_plan.h"

namespace kflags {

// Variants that turn out to add nothing are left out.
std::vector<PlannedCompiles> chooseUnits(BranchMap& map, const CoverGoals& goals,
                                         std::span<const Formula> limits,
                                         const std::vector<Point>& points);

}  // namespace kflags
