// The lines by which the config header refuses a definition from outside that disagrees with it.
#pragma once

#include "kflags/emit/header_lines.h"

namespace kflags {

// What the checks of floats, strings and tokens need before them. Empty if there are none.
std::string comparingMacros(const Definitions& definitions);

// They leave each macro undefined.
void writeOutsideChecks(const Definitions& definitions, const Definition& definition,
                        LineSink& sink);

// Follows the #define of a float, string or token, so that the header of another manifest can tell
// whether it agrees.
void appendBodyMark(std::string& out, const Switch& spec, const Macro& macro);

struct MacroHead {
  std::string_view prefix;
  std::string_view name;
  std::string_view parameters;
};

void appendDefine(std::string& out, const MacroHead& head, const std::string& body,
                  const std::string& forOpencl);

}  // namespace kflags
