// Finds raw compiler arguments that bypass the manifest's switches and option keys.
#pragma once

#include "kflags/manifest/manifest.h"

namespace kflags {

// A raw -D or -U of a switch's macro is an error, and of any other macro a warning. A raw
// argument also gets a warning if the matching option key would reach more compilers.
void checkRawOptions(const Manifest& manifest, const OptionEdit& edit, Problems& problems);

}  // namespace kflags
