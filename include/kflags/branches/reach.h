// Which regions some valid variant compiles.
#pragma once

#include "kflags/branches/branch_map.h"

namespace kflags {

enum class Reach {
  kReachable,
  kUndecided,  // That depends on something that kflags cannot work out.
  kExcluded,   // Only with other values of pinned switches, or with what this machine lacks.
  kDead,
};

struct RegionReach {
  explicit RegionReach(BranchMap& map);

  std::vector<Alternatives> surely;  // All three are by region.
  std::vector<Alternatives> possibly;
  std::vector<Reach> reach;
};

}  // namespace kflags
