// The text of the portable headers, which the build takes from include/kflags/portable.
#pragma once

#include "kflags/portable/characters.h"

namespace kflags {

std::string storesText();   // runtime/stores.h, which is C.
std::string libraryText();  // All others. They follow that.

extern const std::string_view kLibraryNamespace;  // Theirs, in place of `kflags`.

}  // namespace kflags
