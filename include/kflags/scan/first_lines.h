// The directives with which a source starts. Sources that start alike can share a precompiled
// header.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

// Some directives that end in an #include, or in a whole conditional that holds one.
struct FirstLines {
  std::string text;          // Without comments and blank lines.
  uint32_t lastLine = 0;     // In the source.
  Strings quotedNames = {};  // Of each #include "name".
  bool hasCondition = false;
};

// One entry for each length that the source's first lines can have, the shortest first.
// They end at code, a pragma, a computed #include, or anything else but #define, #undef, #include
// and conditionals.
std::vector<FirstLines> firstLinesOf(const Outline& source);

// Whether the source surely gives the compiler some code of its own, whatever its macros are.
bool hasCertainCode(const Outline& source);

}  // namespace kflags
