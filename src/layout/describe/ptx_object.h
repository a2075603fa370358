// nvcc's PTX has its debug information as lists of bytes. ptxas would copy those into a cubin, but
// for unoptimised code it takes several times as long as in a build.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The bytes of a pass's object. For a `.ptx` file, those of an ELF object with its debug sections,
// its symbols and its short arrays of bytes. That object has no code, and every address in it is 0.
std::string readPassObject(const std::string& path);

}  // namespace kflags
