// Branches that the manifest rules out, and #error lines that a configuration reaches. No compiler
// is asked, so the findings are the same on every machine.
#pragma once

#include "kflags/lint/findings.h"

namespace kflags {

struct BranchLint {
  std::string code;
  std::string path;  // Absolute.
  int line;
  int conditionalLine;  // Of the #if that the line belongs to.
  std::string message;
  std::string help;
  std::string subject;
};

// `selection` is beneath each of the variants. Throws TooHard, or an Error for a file that cannot
// be read.
std::vector<BranchLint> lintBranches(const Project& project, Selection selection,
                                     const Strings& includeFolders,
                                     std::span<const Variant> variants);

}  // namespace kflags
