// File patterns: `*` and `?` within a name, and `**` for any number of folders.
// A wildcard never matches a name that starts with a dot.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// Forward slashes, with no "." or empty parts. ".." stays, since a link may come before it.
std::string tidyPattern(std::string_view pattern);

// Both arguments are tidy.
bool globMatches(std::string_view pattern, std::string_view path);

// The files that match, sorted and spelt as the pattern spells them. A relative pattern starts at
// `base`. `**` enters neither a link nor the folder `skipped`.
Strings expandGlob(std::string_view pattern, const std::string& base, const std::string& skipped);

}  // namespace kflags
