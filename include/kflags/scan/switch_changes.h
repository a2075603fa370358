// Finds the lines, in any file, that give a switch's macro another meaning than the manifest does.
#pragma once

#include "kflags/scan/preprocessed.h"

namespace kflags {

// Whether the file has a #define or #undef that would do so, if it were compiled.
bool mayChangeSwitch(const FileScan& scan, const SymbolTable& table);

struct ChangeSearch {
  const SymbolTable& table;
  GeneratedPaths generated = {};
  std::string folder = {};                                     // Where the compiler ran.
  std::function<Owner(const std::string& file)> ownerOf = {};  // If empty, each is the project's.
};

// An error for each such line in one pass of `-E -dD`.
std::vector<Diagnostic> findSwitchChanges(std::string_view text, const ChangeSearch& search);

// For a compiler that lists no directives: the line, if it is a #define or #undef of a switch.
std::optional<Directive> switchDirective(const Outline& outline, const Outline::Line& line,
                                         const std::string& file, const SymbolTable& table);

// An error if rest[0] changes a switch. The later directives count as they may restore the macro.
std::optional<Diagnostic> judgeDirective(std::span<const Directive> rest,
                                         const ChangeSearch& search);

}  // namespace kflags
