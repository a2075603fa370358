// Raw compiler arguments that go round the manifest's own means.
#pragma once

#include "kflags/manifest/manifest.h"

namespace kflags {

// A raw -D or -U of a switch's macro is an error, and any other a warning. So is an option that a
// key would give to more compilers than the raw list does.
void checkRawOptions(const Manifest& manifest, const OptionEdit& edit, Problems& problems);

}  // namespace kflags
