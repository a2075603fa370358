// The build's scan for switches, applied to any set of files.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

// For each switch, whether any of the files, given by absolute paths, may read it.
std::vector<bool> switchesMentioned(const Definitions& definitions, const Strings& files);

}  // namespace kflags
