// Reads the operands of a #define or #undef.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

struct SpacedPiece : Piece {
  bool followsBlank = false;
};

struct ReadMacro {
  MacroText text;
  bool isOdd = false;  // A compiler may complain of it, even if it is never used.
};

// `and`, `bitor` and the like, which C++ lets no macro be named.
bool isOperatorName(std::string_view word);

// The first piece is a word.
ReadMacro readMacro(const std::vector<SpacedPiece>& pieces);

}  // namespace kflags
