// Sources to which the same rules for single files apply.
#pragma once

#include "kflags/toolchain/options.h"

namespace kflags {

struct FileGroup {
  Strings files;  // Absolute.
  Options options;
};

}  // namespace kflags
