// What `generate --for` hands to the CMake and MSBuild files under integrations/. Those and this
// are installed together, so what passes between them is no stored format.
#pragma once

#include "kflags/emit/files.h"

namespace kflags {

struct Handover {
  std::vector<std::pair<std::string, std::string>> files;  // Names and texts.
  std::vector<Diagnostic> warnings;
};

// `folder` is the absolute path of the generated files. With no build type, CMake optimises
// nothing.
Handover handToCmake(const Definitions& definitions, const CompileSettings& settings,
                     const std::string& folder, bool hasBuildType);

// `owned` has KEY=VALUE for what the project passes by itself: an option's key, and MSBuild's
// value.
Handover handToMsbuild(const Definitions& definitions, const CompileSettings& settings,
                       const std::string& folder, const Strings& owned);

}  // namespace kflags
