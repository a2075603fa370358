// The constraints that the sources' #error lines imply.
#pragma once

#include "kflags/branches/branch_map.h"

namespace kflags {

struct ErrorRule {
  const Blocker* line;
  std::string constraint;  // As constraintText gives it.
};

// One for each #error that some variants of the manifest reach, and that others avoid.
std::vector<ErrorRule> errorRulesOf(const BranchMap& map);

// An element for a manifest's "constraints", on one line. Empty if there is no expression.
std::string constraintText(const std::optional<std::string>& require, std::string_view message);

}  // namespace kflags
