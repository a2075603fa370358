// Reads a wrapper's shell script, to tell what the script's behaviour can depend on.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

// Whether the script only computes with its arguments and variables, and runs commands that it has
// put into variables. Such a script reads no file, and leaves the compiler's environment alone.
// A command is also accepted if it has one of the texts in `understood`.
bool isSelfContained(std::string_view script, const Strings& understood = {});

// The names of the variables that the script expands.
Strings variablesIn(std::string_view script);

}  // namespace kflags
