// Rules with `files`, for another build system: which sources they reach, and when a single list
// of options would leave one out.
#pragma once

#include "kflags/emit/makefile.h"
#include "kflags/project/scope.h"

namespace kflags {

// Sorts these absolute paths into groups that have the same rules.
std::vector<FileGroup> groupByRules(const ScopedOptions& scope, const Strings& files);

// The groups of all files that the scope's rules match now, for kflags.mk.
RuledFiles findRuledFiles(const ScopedOptions& scope);

// The first rule with `files` that the scope's options lack, though the rule has an option for that
// compiler, or for the link. Null if there is none, or if the scope is that of one file.
const Rule* lostFileRule(const ScopedOptions& scope, Backend backend);
const Rule* lostLinkRule(const ScopedOptions& scope);

}  // namespace kflags
