// Orders the switches so that those which constrain each other are close. A decision diagram's size
// depends on that.
#pragma once

#include "kflags/manifest/manifest.h"

namespace kflags {

std::vector<size_t> orderOfSwitches(const Manifest& manifest);

}  // namespace kflags
