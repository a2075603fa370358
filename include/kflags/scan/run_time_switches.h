// The switches whose macros and constants read memory, and how code names them.
#pragma once

#include <tuple>

#include "kflags/support/text.h"

namespace kflags {

// Files that the manifest lets keep a starting value.
struct IgnoredFiles {
  std::string pattern;  // It starts at the manifest's folder. An empty one is for all files.
  // The launcher is not told that folder, and knows it by these two: the manifest's file that has
  // the pattern, as a path from that folder, and the pattern as that file spells it.
  std::string listedIn;
  std::string spelling;

  static auto fields(auto& self) { return std::tie(self.pattern, self.listedIn, self.spelling); }
};

struct RunTimeSwitch {
  std::string name;
  std::string macro;         // This and the next two are empty if the switch has none.
  std::string kflagName;     // As in KFLAG(NAME).
  std::string constant;      // Without its namespace.
  std::string member;        // Of the struct in memory. The macro expands to a read of it.
  std::string cxxNamespace;  // Of the constant.
  std::string cxxType;       // Of the constant; empty for an enum.
  std::vector<IgnoredFiles> ignoredFiles;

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
