// Rules for single files under CMake, where a source's options follow those of its target.
#pragma once

#include "kflags/emit/integration.h"

namespace kflags {

// Clears the options that a rule replaces or takes from, which each source then gets by itself.
void leaveToSources(Options& options, const std::vector<const Rule*>& fileRules);

// Throws if a rule has an option that CMake cannot give to a single file.
void refuseUnappliedOptions(const std::vector<const Rule*>& fileRules);

}  // namespace kflags
