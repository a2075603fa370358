// Recognises the sources of C++20 modules, which let no code come before their first line.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// With this macro, the first reading of a config header gives only directives.
inline constexpr std::string_view kMacrosOnly = "KFLAGS_MACROS_ONLY";

// Whether the text starts with `module;` or with a module declaration.
bool isModuleUnit(std::string_view text);

// Likewise for a file. False if the file cannot be read.
bool isModuleFile(const std::string& path);

}  // namespace kflags
