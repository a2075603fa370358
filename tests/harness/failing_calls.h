// Makes one call of kflags to the file system fail, as EMFILE, EIO or ESTALE would.
#pragma once

#include "harness.h"

namespace kflags {

// What goes before `kflags` in a shell command, so that the `nth` of its calls of open, stat, lstat
// and opendir on a path that ends in `suffix` fails.
std::string failingCall(const Sandbox& box, const std::string& suffix, size_t nth);

}  // namespace kflags
