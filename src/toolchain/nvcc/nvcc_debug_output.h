// nvcc's part of debug_output.h.
#pragma once

#include "kflags/toolchain/debug_output.h"

namespace kflags {

// What stands for -arch, -code or -gencode so that each architecture gives PTX and nothing else.
Strings asPtxOnly(const Argument& architecture);

Strings nvccDescribingOptions(const CompileCommand& command, Strings forHost);

std::vector<KeptPass> nvccKeptPasses(const std::string& scratch, const std::string& output);

}  // namespace kflags
