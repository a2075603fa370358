// Asks the compiler that a unit's command names, by having it preprocess a scratch file.
#pragma once

#include "database.h"

namespace kflags {

// The output of `-E` for a file with this name and text. Of the unit's own options, the compiler
// gets only nvcc's choice of a host compiler. Nothing if the compiler is not on this machine, or
// fails. Each distinct command runs once.
std::optional<std::string> preprocessedBy(const DatabaseUnit& unit, const Strings& options,
                                          const std::string& source, const std::string& text);

}  // namespace kflags
