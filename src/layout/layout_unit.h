// One compile of a build, as the check of layouts needs it.
#pragma once

#include <set>

#include "kflags/engine/survey.h"
#include "kflags/layout/layouts.h"

namespace kflags {

struct LayoutUnit {
  std::string name;    // For messages.
  std::string source;  // As the compiler is given it.
  std::string folder;  // Where the compiler runs.
  Backend backend;
  Language language;
  Strings words;  // The compiler and its options, with or without the source and the outputs.
  const SwitchSet* switches;  // An empty set for another build system, whose words have all.
  std::vector<MacroDefinition> fixedMacros = {};
  Strings variables = {};  // NAME=value, for those that the command sets.
  bool isImage = false;    // Only device code is made of it, which some program loads.

  std::string target = {};  // Empty if it is not known.
  std::set<size_t> programs =
      {};  // The targets that have it or link it; none if that is not known.

  std::optional<LayoutGap> gap = {};  // Why it is not read.
};

// `ignores` may be null. The cache is in `cacheFolder`.
LayoutReport checkLayouts(std::vector<LayoutUnit> units, const Project* ignores,
                          const std::string& cacheFolder, const BuildRequest& request,
                          Console& console);

}  // namespace kflags
