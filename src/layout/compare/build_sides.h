// The passes of all units of a build, and which of them may be in one program.
#pragma once

#include "compare/type_comparison.h"
#include "describe/described_build.h"

namespace kflags {

struct LayoutSide {
  size_t index;  // Of its unit.
  const DescribedBuild::Unit& unit;
  PassView view;
  bool definesMain;  // Its unit does.

  [[nodiscard]] bool isHost() const { return view.pass.isHost(); }
  // nvcc's host pass of a unit that only makes PTX is in no program.
  [[nodiscard]] bool isBuilt() const { return !isHost() || !unit.isImage; }
  [[nodiscard]] std::string label() const;  // "main.cpp", or "k.cu for sm_80".
};

using SidePair = BothSides<LayoutSide*>;

// Each unit's host pass comes before its device passes.
std::deque<LayoutSide> sidesOf(const DescribedBuild& build);

// The host pass of the side's unit.
LayoutSide& hostSideOf(const LayoutSide& side, std::deque<LayoutSide>& sides);

size_t countMains(const std::deque<LayoutSide>& sides);

// False if the links of the build keep the two units apart, or if each has a main.
bool mayMeet(const LayoutSide& a, const LayoutSide& b);

// Whether the build's links are known for both, and bring them together.
bool surelyLinked(const LayoutSide& a, const LayoutSide& b);

// Whether some file of the project has code on both sides.
bool shareHeader(const LayoutSide& a, const LayoutSide& b);

// Whether the two are in one target, or a link brings them together. Where nothing is known of a
// build's targets, that is so if it has at most one main.
bool surelyMeet(const LayoutSide& a, const LayoutSide& b, size_t mains);

}  // namespace kflags
