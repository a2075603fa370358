// The compiles of another build system, for a check that runs them again.
#pragma once

#include <set>

#include "kflags/support/console.h"
#include "kflags/toolchain/dialect.h"

namespace kflags {

struct RecordedCompile {
  std::string path;    // Of the source; absolute.
  std::string source;  // As the command spells it.
  std::string folder;
  Strings words;      // The compiler and all its arguments.
  Strings variables;  // NAME=value, for those that the command sets.
  Backend backend;
  Language language;
  bool isForMsvc;      // cl.exe or clang-cl compiles its host code.
  std::string target;  // Empty if the build does not tell.
  std::set<size_t>
      programs;  // Numbers for the targets that have it or link it, where that is known.
};

// `path` is what `audit` takes. Of a Visual Studio project, it reads the first configuration.
std::vector<RecordedCompile> readRecordedCompiles(const std::string& path, Console& console);

}  // namespace kflags
