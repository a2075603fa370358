// What one header's types consist of under one set of predefined macros. Two sets give the header
// different types if they give it different shapes.
#pragma once

#include "macro_reads.h"

namespace kflags {

struct TypeShapes {
  // The file's stretches of code that may be compiled, by their indexes.
  std::set<size_t> compiled;
  // Those with a member or a type alias. If one starts inside a type, it has the stretch that opens
  // the type.
  std::map<size_t, std::optional<size_t>> declaring;
  // The number in each `struct alignas(MACRO)` where it is known, by the offset in the file.
  std::map<size_t, std::string> alignments;

  // Whether a type of both differs in a member or its alignment, or each has declarations that the
  // other lacks. A whole type that only one side has cannot reach the other, and is no difference.
  [[nodiscard]] bool differsFrom(const TypeShapes& other) const;
};

// Follows the file's own #define lines, but not those of the files that it includes.
// `predefined` has all macros of the unit's host compiler.
TypeShapes typeShapesOf(const SourceFile& file, const MacroReads& reads, const DatabaseUnit& unit,
                        const MacroValues& predefined);

}  // namespace kflags
