// Works out the condition of an #if.
#pragma once

#include "walk/macro_table.h"

namespace kflags {

struct Verdict {
  // Unknown also where a compiler may complain, or where compilers may differ.
  Truth truth = Truth::kUnknown;
  bool readsUndefined = false;  // A name that is no macro counted as 0.
};

Verdict judgeCondition(std::span<const Piece> operands, const MacroTable& table);

// For pieces in which no macro is left.
Verdict judgeExpanded(std::span<const Piece> pieces, bool isCxx);

}  // namespace kflags
