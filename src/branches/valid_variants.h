// Gathers the manifest's rules, the pins and the blockers into a map's conjunctions.
#pragma once

#include "kflags/branches/branch_map.h"

namespace kflags {

// `selected` has the origin of each value that the selection sets. Throws an Error if no variant is
// valid, or if all need a tool that is missing.
void findValidVariants(const Project& project, const MapRequest& request, const Variant& selected,
                       std::vector<Formula> rules, BranchMap& map);

}  // namespace kflags
