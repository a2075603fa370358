// Every source that some variant may build, with the condition for that. It mirrors makePlan.
#pragma once

#include "kflags/project/project.h"
#include "space/comparisons.h"

namespace kflags {

struct ListedSource {
  const Target* target;  // Null if the manifest has no targets.
  Word source;
  size_t valueSet;
  Formula when;
  std::vector<const Rule*> rules;  // That have options for it, whatever their `when`.
};

struct SourceList {
  // With no targets, it has every source below the manifest.
  SourceList(const Project& project, SwitchSlots& slots, Comparisons& comparisons);

  std::vector<ListedSource> sources;
  std::vector<Formula> uses;  // For each set of values: where some target has it.
};

}  // namespace kflags
