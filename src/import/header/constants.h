// Tells the constants of a header from its options. A mistake changes no build: it only gives the
// user one switch too many or too few. Names, spellings and uses decide. The constants are bit
// masks, physical constants, function-like macros, formulas of other macros, and the named values
// that other macros are set to.
#pragma once

#include "header_text.h"
#include "macro_uses.h"

namespace kflags {

struct HeaderConstants {
  HeaderConstants(const HeaderText& header, const std::map<std::string, MacroUse>& uses);

  std::set<std::string> names;
  std::map<std::string, Strings> choices;  // The named values that an option may be set to.
};

}  // namespace kflags
