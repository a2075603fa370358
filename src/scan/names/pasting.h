// What `##` can make of some words.
#pragma once

#include <unordered_set>

#include "kflags/scan/file_scan.h"

namespace kflags {

// Whether the name is a row of those words and of numbers. Any number can come from __LINE__,
// __COUNTER__ or an integer switch, with its suffix.
bool canSpell(std::string_view name, const std::unordered_set<WordId>& pieces);

}  // namespace kflags
