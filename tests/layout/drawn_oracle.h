// Measures drawn structs with sizeof, alignof and offsetof, in real programs and in PTX, and says
// which measurements differ. It uses no debug information and none of kflags's code for layouts.
#pragma once

#include "drawn_structs.h"
#include "harness.h"

namespace kflags {

struct MeasuredPart {
  // Of an element, in the order in which the probe numbers them.
  enum Kind { kClass, kPointer, kFloat, kLongDouble, kBoolOrEnum, kChar, kSigned, kUnsigned };

  uint64_t offset;  // In bits, as is the size.
  uint64_t size;
  uint64_t elementSize;  // In bytes, as is the alignment. Zero for a bit-field.
  uint64_t alignment;
  Kind kind;

  [[nodiscard]] bool isByteArray() const { return elementSize == 1 && size > 8; }
};

// By index: the struct, then its members, then its bases. A member may be missing.
using MeasuredStruct = std::map<size_t, MeasuredPart>;

struct MeasuredSide {
  std::string unit;          // "main.cpp" or "kernels.cu".
  std::string architecture;  // "sm_80", or empty for host code.
  std::vector<MeasuredStruct> structs;
};

// The compilers and options of the two units, without sources and outputs.
struct DrawnCommands {
  std::string host;
  std::string cuda;
  Strings architectures;  // "80".
};

// The sandbox has the structs in drawn.h. Returns the host unit, nvcc's host pass, and then each
// device pass.
std::vector<MeasuredSide> measureSides(const Sandbox& box, const std::vector<DrawnStruct>& structs,
                                       const DrawnCommands& commands);

struct MeasuredDifference {
  enum Level {
    kNone,
    kHarmless,  // In padding bytes, a further member of a union, or what no member or alignas
                // shows.
    kHarmful,
  };

  Level level = kNone;
  std::string what = {};
};

// The worst difference of one struct between two sides, of which the first is host code.
MeasuredDifference measuredDifference(const DrawnStruct& drawn, size_t number,
                                      const MeasuredSide& first, const MeasuredSide& second);

}  // namespace kflags
