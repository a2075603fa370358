// Says which values of the variables are a variant of the manifest.
#pragma once

#include "space/comparisons.h"

namespace kflags {

enum class ConfigValues { kSampled, kKept };

// First gives the unlisted slots their values, so no comparison may be added afterwards. `uses` has
// the condition under which each set of values is needed. With kKept, every value that a
// configuration sets is among those of its switch.
std::vector<Formula> rulesOfManifest(SwitchSlots& slots, const Comparisons& comparisons,
                                     const std::vector<Formula>& uses, ConfigValues configValues);

}  // namespace kflags
