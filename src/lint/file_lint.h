// The findings that one source file can give.
#pragma once

#include <set>

#include "kflags/resolve/variant.h"
#include "kflags/scan/source_index.h"

namespace kflags {

struct Lint {
  const Switch* spec;
  Location where;
  Diagnostic diagnostic;
  std::string group = {};  // Lints of one group are reported once.
};

struct LintContext {
  const Manifest& manifest;
  std::vector<bool> used;           // For each switch: whether anything reads it.
  std::set<std::string> ownMacros;  // Macros that sources define or undefine, not as a default.
  std::set<std::string> allMacros;  // Macros that sources define, defaults included.
  const Variant& sample;            // Any valid variant.
};

std::vector<Lint> lintFile(const LintContext& context, const SourceFile& file);

}  // namespace kflags
