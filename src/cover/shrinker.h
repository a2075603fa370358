// Finds out which values of the switches make one error appear.
#pragma once

#include "kflags/branches/branch_map.h"

namespace kflags {

struct ShrunkFailure {
  Point smallest;  // The error appears here, with the fewest -D options.
  Formula values;  // What it needs, beyond that its line is compiled.
};

class Shrinker {
 public:
  // `isCompiled` says where the line of the error is compiled. `failsAt` tries one variant.
  Shrinker(const BranchMap& map, const Formula& isCompiled,
           std::function<bool(const Point&)> failsAt);

  // `passing` are variants in which the same unit has compiled.
  ShrunkFailure shrink(const Point& failing, const std::vector<Point>& passing);

  // The values of the failing variant without which the error would go away. `known` are some.
  Formula neededValues(const Point& failing, Formula known, const std::vector<Point>& passing);

 private:
  using Values = std::vector<Formula>;  // Each is the state of one switch.

  Values fewestOf(Values candidates, const std::function<Point(const Values&)>& pointWith);
  [[nodiscard]] Conjunction rulesWith(const Values& values) const;

  const BranchMap& map_;
  Conjunction rules_;
  std::function<bool(const Point&)> failsAt_;
};

}  // namespace kflags
