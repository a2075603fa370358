// The config header.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

std::string configHeaderName(const Manifest& manifest);

// Its part for every compiler, with a literal for each switch. host_part.h has the rest.
std::string literalPart(const Definitions& definitions);

// The whole header, from that part.
std::string configHeader(const Definitions& definitions, std::string literals);

}  // namespace kflags
