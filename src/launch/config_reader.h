// Reads the symbols back from the text of a config header. A line that it does not know counts for
// every unit, so a header of another release, or an edited one, is only reused less.
#pragma once

#include <map>
#include <optional>

#include "kflags/scan/symbols.h"
#include "link_guard.h"

namespace kflags {

struct NamedSymbol {
  Symbol symbol;
  Strings macros;  // What follows its name in each #define.
  std::vector<std::pair<std::string, std::string>> expansions;  // Parameters and bodies.
};

struct ConfigText {
  std::map<std::string, NamedSymbol, std::less<>> symbols;
  GuardValues guard;
  std::string frame;  // All that belongs to no symbol, and is no value of the guard.
};

// Nothing if it is no config header.
std::optional<ConfigText> readConfigHeader(std::string_view text);

}  // namespace kflags
