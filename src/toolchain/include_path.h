// Works out a compiler's include path from what it prints under -v.
#pragma once

#include "kflags/toolchain/driver.h"

namespace kflags {

// Sets the facts `searchOrder` and `searchFolders`; `properWords` must be there. Relative paths
// start at `folder`.
void readSearchLists(std::string_view output, const std::string& folder, CompilerFacts& facts);

// What decides the order of a search beside the options: which of the folders exist, and which are
// one and the same. It stays equal when files in them change.
std::vector<int32_t> arrangementOf(const Strings& searchFolders, const std::string& folder);

// Whether the folders are still as the compiler found them, when it was asked at the time `asked`.
bool isSearchUnchanged(const CompilerFacts& facts, const std::string& folder, int64_t asked);

}  // namespace kflags
