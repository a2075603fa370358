// The switches whose macros and constants read memory, and how code names them.
#pragma once

#include <tuple>

#include "kflags/support/text.h"

namespace kflags {

struct RunTimeSwitch {
  std::string name;
  std::string macro;         // This and the next two are empty if the switch has none.
  std::string kflagName;     // As in KFLAG(NAME).
  std::string constant;      // Without its namespace.
  std::string member;        // Of the struct in memory. The macro expands to a read of it.
  std::string cxxNamespace;  // Of the constant.
  std::string cxxType;       // Of the constant; empty for an enum.
  // Patterns of the files that the manifest lets keep a starting value. An empty one is for all.
  Strings ignoredFiles;

  static auto fields(auto& self) {
    return std::tie(self.name, self.macro, self.kflagName, self.constant, self.member,
                    self.cxxNamespace, self.cxxType, self.ignoredFiles);
  }
};

struct RunTimeSwitches {
  std::vector<RunTimeSwitch> all;
  bool isCompiledInManifestFolder = false;  // That is where the patterns of ignored files start.

  static auto fields(auto& self) { return std::tie(self.all, self.isCompiledInManifestFolder); }
};

}  // namespace kflags
