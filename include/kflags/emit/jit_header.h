// The header for host code that compiles kernels at run time.
#pragma once

#include <map>

#include "kflags/emit/flags.h"

namespace kflags {

std::string jitHeaderName(const Manifest& manifest);

// Source to put before a kernel, and how that starts. `literals` is from literalPart().
std::string jitPreamble(std::string_view literals, const Options& options);
std::string_view preambleStart(const Options& options);

// Whether some of the options reach this compiler only through that preamble.
bool needsPreamble(Backend backend, const Options& options);

std::string jitHeader(const Definitions& definitions, std::string_view preamble,
                      const std::map<Backend, FlagsOrFault>& options);

}  // namespace kflags
