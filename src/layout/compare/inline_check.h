// The layouts come from compiles without optimisation, which keep every inline function. A type
// crosses through one only if the units keep it with their own options too.
#pragma once

#include "compare/crossings.h"

namespace kflags {

class InlineCheck {
 public:
  InlineCheck(DescribedBuild& build, std::vector<LayoutGap>& gaps) : build_(build), gaps_(gaps) {}

  // Gives the mismatch a function that both units keep, or else marks it as one that crosses
  // nowhere.
  void confirm(CrossingMismatch& found);

 private:
  void describeAsBuilt(SidePair sides);

  DescribedBuild& build_;
  std::vector<LayoutGap>& gaps_;
  std::set<std::pair<std::string, SidePair>> tried_;  // With the origin.
  std::map<size_t, PassLayouts> asBuilt_;             // The host pass, by unit.
};

}  // namespace kflags
