// The config header.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

std::string configHeaderName(const Manifest& manifest);

// Its first part, which is also the preamble for run-time compilers. host_part.h has the rest.
std::string portablePart(const Definitions& definitions);

// The manifest's namespace, in the form that C++11 takes.
std::string openNamespace(const Manifest& manifest);
std::string closeNamespace(const Manifest& manifest);

}  // namespace kflags
