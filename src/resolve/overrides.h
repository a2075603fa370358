#pragma once

#include "kflags/resolve/variant.h"

namespace kflags {

// Reads -D and --option into the variant, and returns a text that is equal for equal overrides.
std::string readOverrides(const Selection& selection, Variant& variant, Problems& problems);

}  // namespace kflags
