// The text of the portable headers, which the build takes from include/kflags/portable.
#pragma once

#include "kflags/portable/characters.h"

namespace kflags {

// Each is a header of runtime/ with those that it includes. They have include guards of their own.
enum class Portable { kDialect, kImageCheck, kLoadCheck, kElfSymbols, kHooks, kStores };
const std::string& portableText(Portable header);

std::string libraryText();  // The C++ headers. They follow kStores.

extern const std::string_view kLibraryNamespace;  // Theirs, in place of `kflags`.

// Each word of these headers once, with spaces between. Finding them would slow every run.
extern const std::string_view kPortableWords;

}  // namespace kflags
