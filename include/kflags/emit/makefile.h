// kflags.mk, which a Makefile includes.
#pragma once

#include "kflags/emit/file_group.h"
#include "kflags/emit/flags.h"

namespace kflags {

inline constexpr const char* kMakefileName = "kflags.mk";

// An Error from `findGroups`, or in spelling an option, waits in the variables that it concerns.
std::string makefileText(const Definitions& definitions, const CompileSettings& settings,
                         const std::string& folder,
                         const std::function<std::vector<FileGroup>()>& findGroups);

}  // namespace kflags
