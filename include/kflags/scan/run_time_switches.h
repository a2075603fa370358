// The switches whose macros and constants read memory, and how code names them.
#pragma once

#include <tuple>

#include "kflags/support/text.h"

namespace kflags {

struct RunTimeSwitch {
  std::string name;
  std::string macro;      // This and the next two are empty if the switch has none.
  std::string kflagName;  // As in KFLAG(NAME).
  std::string constant;   // Without its namespace.
  std::string member;     // Of the struct in memory. The macro expands to a read of it.
  Strings ignoredFiles;   // Patterns of the files that the manifest lets keep a starting value.

  static auto fields(auto& self) {
    return std::tie(self.name, self.macro, self.kflagName, self.constant, self.member,
                    self.ignoredFiles);
  }
};

struct RunTimeSwitches {
  std::string cxxNamespace;  // Of the constants.
  std::vector<RunTimeSwitch> all;

  static auto fields(auto& self) { return std::tie(self.cxxNamespace, self.all); }
};

}  // namespace kflags
