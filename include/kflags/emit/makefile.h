// kflags.mk, which a Makefile includes.
#pragma once

#include "kflags/emit/file_group.h"
#include "kflags/emit/flags.h"

namespace kflags {

inline constexpr const char* kMakefileName = "kflags.mk";

// What the rules for single files match.
struct RuledFiles {
  std::vector<FileGroup> groups;
  Strings patterns;  // Absolute. Make may yet generate a source that one of these matches.
};

// An Error from `findFiles`, or in spelling an option, waits in the variables that it concerns.
std::string makefileText(const Definitions& definitions, const CompileSettings& settings,
                         const std::string& folder, const std::function<RuledFiles()>& findFiles);

}  // namespace kflags
