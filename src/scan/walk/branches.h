// Joins the states in which the branches of an undecided conditional may leave the macros.
#pragma once

#include <map>

#include "walk/macro_table.h"

namespace kflags {

class Branches {
 public:
  // `identity` tells this conditional from every other in the unit.
  Branches(MacroTable& table, std::string identity)
      : table_(table), identity_(std::move(identity)), firstUndo_(table.undos.size()) {
    ++table_.openBranches;
  }

  // Notes what the branch changed, and takes the changes back. A branch may be empty.
  void endBranch();

  // `guard` is a macro that is defined wherever the first branch is not taken, or else empty.
  void join(std::string_view guard);

 private:
  struct Outcomes {
    const MacroState* before;
    std::map<size_t, const MacroState*> after = {};  // Only of the branches that change the macro.
  };

  [[nodiscard]] MacroState joined(Outcomes outcomes, bool isGuard) const;

  MacroTable& table_;
  std::string identity_;
  size_t firstUndo_;
  size_t branchCount_ = 0;
  std::map<std::string_view, Outcomes> outcomes_;  // By the macro's spelling.
};

}  // namespace kflags
