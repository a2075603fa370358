#include "kflags/branches/reach.h"

#include "kflags/support/process.h"

namespace kflags {

RegionReach::RegionReach(BranchMap& map)
    : surely(map.conditions(BranchMap::Certainty::kSurely)),
      possibly(map.conditions(BranchMap::Certainty::kPossibly)) {
  std::unordered_map<int, bool> verdicts;  // Many regions have the same condition.
  const auto isValid = [&](const Formula& way) {
    const auto [entry, isNew] = verdicts.try_emplace(way.id());
    if (isNew) entry->second = map.valid.allows(way);
    return entry->second;
  };
  for (size_t region = 0; region < map.regions.size(); ++region) {
    throwIfInterrupted();
    // Within an excluded region, a test may be about the macros of a header that is missing.
    const size_t parent = map.regions[region].parent;
    if (parent != Region::kNone && reach[parent] >= Reach::kExcluded) {
      reach.push_back(reach[parent]);
      continue;
    }
    reach.push_back(std::ranges::any_of(surely[region].pieces(), isValid) ? Reach::kReachable
                    : possibly[region].isAllowedBy(map.permitted)         ? Reach::kUndecided
                    : possibly[region].isAllowedBy(map.errorFree)         ? Reach::kExcluded
                                                                          : Reach::kDead);
  }
}

}  // namespace kflags
