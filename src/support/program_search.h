// The step of findProgram that differs between systems.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

// The absolute path of the program at `path`; nothing if none is there.
std::optional<std::string> programAt(const std::string& path);

}  // namespace kflags
