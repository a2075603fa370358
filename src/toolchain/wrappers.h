// Tells a compiler from a wrapper around it, and knows some wrappers.
#pragma once

#include "kflags/toolchain/driver.h"

namespace kflags {

// Whether `program` is the very one that did the work, with nothing around it that has a say.
bool isItself(const std::string& program, const std::string& worker);

// Whether `program` is `worker`, or a wrapper of it that is known not to look at a source's name.
bool goesByOptionsAlone(const std::string& program, const std::string& worker);

}  // namespace kflags
