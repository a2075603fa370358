// The options whose paths differ between two checkouts of one project.
#pragma once

#include "kflags/toolchain/command_parser.h"

namespace kflags {

// An option such as -ffile-prefix-map, which has the compiler record paths with another start.
struct PrefixMap {
  std::string from;
  bool coversDebugInformation;
  bool coversMacros;  // __FILE__ and its kin.
};
std::optional<PrefixMap> prefixMapOf(const Argument& argument);

// Whether the argument's values are folders of headers, or headers that it forces.
bool namesHeaderPaths(const Argument& argument);

using PathChange = std::function<std::string(const std::string& path)>;

// The command's words, with the paths of the chosen arguments changed. The path of a prefix map is
// the one that it maps from.
Strings withPathsChanged(const ParsedCommand& command,
                         const std::function<bool(const Argument&)>& isChosen,
                         const PathChange& change);

// Likewise for all header paths and prefix maps.
Strings withPathsChanged(const ParsedCommand& command, const PathChange& change);

}  // namespace kflags
