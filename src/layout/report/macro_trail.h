// Follows the lines of a difference through conditions and macros, to a macro that the two sides'
// commands or sources define differently. The result explains a finding, and never decides one.
#pragma once

#include "kflags/scan/preprocessed.h"
#include "kflags/scan/source_index.h"
#include "report/suspects.h"

namespace kflags {

// What the preprocessor has defined in one pass.
struct PassMacros {
  // `listing` is the output of -E -dD. Its paths start at `folder`.
  PassMacros(std::string_view listing, const std::string& folder);

  // The body that the compiler or its command gives the macro.
  [[nodiscard]] std::optional<std::string> predefined(const std::string& name) const;

  // A definition by the compiler or the command has no file.
  std::unordered_map<std::string, std::vector<Directive>> macros;
  std::unordered_map<std::string, AnnotatedLine> constants;  // By their last word.
};

struct MacroCause {
  std::string macro;
  BothSides<std::optional<std::string>> values;
  AnnotatedLine test;  // The line that reads it.
  AnnotatedLine
      definition;  // Where a source defines it; no line if a compiler or its command does.
};

// For the first suspect that leads to any. The nearest cause comes first.
std::vector<MacroCause> followMacros(std::vector<Suspect> suspects,
                                     BothSides<const PassMacros*> passes, SourceIndex& sources);

}  // namespace kflags
