// What the users of an installed library get: its macros, or else a config header.
#pragma once

#include "kflags/emit/integration.h"

namespace kflags {

// Appends to `variables`, and returns the header for kflags_install.
std::string exportToCmake(const Variant& variant, std::string& variables);

}  // namespace kflags
