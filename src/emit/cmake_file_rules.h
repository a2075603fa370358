// Rules for single files under CMake, where a source's options follow those of its target.
#pragma once

#include "kflags/emit/integration.h"

namespace kflags {

// Clears the options that a rule replaces or takes from, which each source then gets by itself.
void leaveToSources(Options& options, const std::vector<const Rule*>& fileRules);

// One for each option of the rules that CMake cannot give to a single file.
std::vector<Diagnostic> unappliedOptions(const std::vector<const Rule*>& fileRules);

}  // namespace kflags
