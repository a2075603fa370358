// Finds the lines, in any file, that give a switch's macro another meaning than the manifest does.
#pragma once

#include "kflags/scan/preprocessed.h"

namespace kflags {

// Whether the file has a #define or #undef that would do so, if it were compiled.
bool mayChangeSwitch(const FileScan& scan, const SymbolTable& table);

struct ChangeSearch {
  const SymbolTable& table;
  GeneratedPaths generated;
  std::string folder;  // Where the compiler ran.
  std::function<Owner(const std::string& file)> ownerOf;
};

// An error for each such line in one pass of `-E -dD`.
std::vector<Diagnostic> findSwitchChanges(std::string_view text, const ChangeSearch& search);

}  // namespace kflags
