// What the writers for other build systems share.
#pragma once

#include "kflags/emit/integration.h"

namespace kflags {

// Only what the manifest or the command line states. The build system has defaults of its own.
Options statedOptions(Options options);

// Both systems cut text into lists at each semicolon.
const std::string& withoutSemicolon(const std::string& text, std::string_view system);

}  // namespace kflags
