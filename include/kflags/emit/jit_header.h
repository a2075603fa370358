// The header for host code that compiles kernels at run time.
#pragma once

#include "kflags/emit/flags.h"

namespace kflags {

std::string jitHeaderName(const Manifest& manifest);

// Source to put before a kernel. `portable` is the first part of the config header.
std::string jitPreamble(std::string_view portable, const Options& options);

// Whether some of the options reach this compiler only through that preamble.
bool needsPreamble(Backend backend, const Options& options);

std::string jitHeader(const Definitions& definitions, std::string_view preamble,
                      const FlagsOrFault& nvrtc, const FlagsOrFault& opencl);

}  // namespace kflags
