// Finds the types that differ between two sides of a build, and how each crosses between them.
#pragma once

#include "compare/build_sides.h"

namespace kflags {

struct Crossing {
  enum class Way {
    kRegistered,  // A kernel or a device variable, between a unit's host pass and a device pass.
    kLinked,      // The first side needs a symbol that the second defines.
    kLoaded,      // A kernel or a variable of an image, which the first side may load.
    kRelayed,     // Both hand it to or take it from code that only declares it.
    kInline,      // Both define it, and a link keeps one of the two.
    kNone,
  };

  Way way;
  SidePair sides;
  std::string name = {};  // Of the function or the variable.
  bool isFunction = true;
  CodePlace place = {};  // On the second side.
};

struct CrossingMismatch {
  Crossing crossing;
  LayoutMismatch mismatch;
};

// Equal for mismatches that come from one definition.
std::string originOf(const CrossingMismatch& found);

struct BuildComparison {
  std::vector<CrossingMismatch> mismatches;  // Those of a surer way come first.
  std::set<std::pair<size_t, size_t>>
      joinedUnits;  // One needs a symbol of the other. In both orders.
  std::vector<std::pair<SidePair, BothSides<TypeId>>> alignmentDoubts;  // See TypeComparison.
  // By unit, the classes that cross, and that its host pass has but does not describe. Compilers
  // leave out a class that is only a temporary, or the type of another unit's static member.
  std::map<size_t, std::set<std::string>> undescribedClasses;
  std::vector<LayoutGap> gaps;
  size_t crossings = 0;
};

BuildComparison compareSides(std::deque<LayoutSide>& sides);

// The mismatches of the inline functions and variables that both sides define.
std::vector<CrossingMismatch> compareInlineSymbols(SidePair sides);

}  // namespace kflags
