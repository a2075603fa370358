// The image header. Host code that includes it can check a PTX file or a cubin against its own
// values, and device code that includes it records the values for that check.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

std::string imageHeaderName(const Manifest& manifest);
std::string imageHeader(const Definitions& definitions);

}  // namespace kflags
