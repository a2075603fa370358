// Orders the switches so that those which constrain each other are close. A decision diagram's size
// depends on that.
#pragma once

#include "kflags/manifest/manifest.h"

namespace kflags {

using Tie = std::vector<size_t>;  // The switches that one rule names.

// `ties` are in addition to those of the manifest's expressions.
std::vector<size_t> orderOfSwitches(const Manifest& manifest, std::vector<Tie> ties);

}  // namespace kflags
