// The findings that depend on the values of one variant.
#pragma once

#include "file_lint.h"

namespace kflags {

// Sources, as absolute paths, and the folders in which their headers are looked for.
struct LintedSources {
  SourceIndex& index;
  Strings paths;
  Strings includeFolders;
};

// The lines that change a switch in this variant. A branch counts unless the values rule it out.
std::vector<Lint> lintSwitchChanges(const Variant& variant, const LintedSources& sources);

// The variables that would keep the starting value of one of this variant's run-time switches.
std::vector<Lint> lintFrozenSwitches(const Variant& variant, const LintedSources& sources);

}  // namespace kflags
