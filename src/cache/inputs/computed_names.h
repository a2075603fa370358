// Finds the names that a computed #include may have had, as no scan can read them off the line.
#pragma once

#include "kflags/scan/header_search.h"

namespace kflags {

// The names of the existing files that are made only of words for which `isPossibleWord` holds,
// from each of `folders`, from the few folders above each, and from the root. A precompiled header
// counts as its header. Nothing if there are too many.
std::optional<Strings> namesMadeOf(const std::function<bool(std::string_view)>& isPossibleWord,
                                   const Strings& folders, const std::string& runFolder);

}  // namespace kflags
