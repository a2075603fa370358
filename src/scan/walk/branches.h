// Joins the states in which the branches of an open conditional may leave the macros.
#pragma once

#include "macro_table.h"

namespace kflags {

class Branches {
 public:
  // `identity` tells this conditional from every other in the unit.
  Branches(MacroTable& table, uint64_t identity)
      : table_(table), identity_(identity), mark_(table.log().size()) {}

  // Notes what the branch changed, and takes that back. A branch may be empty.
  void endBranch();

  // `guard` is a macro that is defined wherever the first branch is not taken; or zero.
  void join(WordId guard);

 private:
  struct Outcomes {
    WordId name;
    MacroStatePtr before;
    std::vector<MacroStatePtr> after;  // By branch.
  };

  MacroTable& table_;
  uint64_t identity_;
  size_t mark_;
  size_t count_ = 0;
  std::vector<Outcomes> outcomes_;
  std::unordered_map<WordId, size_t> places_;
};

}  // namespace kflags
