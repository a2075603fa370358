// Takes kflags out of the places where a build has put it in a compiler's stead.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// The command with the real compiler for the path of each compiler link, and for nvcc's
// `-ccbin kflags launch g++`. Call it while the links are still on PATH.
Strings withRealCompilers(Strings words);

}  // namespace kflags
