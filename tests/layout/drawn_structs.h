// Draws structs, some of which depend on a macro. This file knows their text and the names of their
// members, but nothing of their layout: only compilers tell that.
#pragma once

#include "random_lines.h"

namespace kflags {

// The macro that a build may define with -D for some of its units.
inline constexpr const char* kDrawnMacro = "WIDE";

struct DrawnMember {
  std::string path;             // From the outermost struct, such as "m1[0].m4".
  std::string condition = "1";  // The member exists where this #if holds.
  bool isBitField = false;
  bool isInUnion = false;        // Directly.
  bool statesAlignment = false;  // It is a class that has an alignas somewhere inside.
};

struct DrawnStruct {
  std::string type;  // "S12", or "S12<float, 3>". The names of its inner types start with "S12_".
  std::string text;  // Defines the struct and its inner types, which no other struct uses.
  std::vector<DrawnMember> members;  // Also inherited ones, and members of members.
  Strings bases;                     // At any depth.
  bool statesAlignment = false;
};

enum class DrawnVariation { kNone, kOnePlace };

// With kOnePlace, one #if changes a member, a type, a packing or an alignment. Whether that changes
// the layout depends on the build.
DrawnStruct drawStruct(RandomLines& draw, size_t number, DrawnVariation variation);

}  // namespace kflags
