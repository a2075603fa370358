// The header with which a program chooses, checks and applies the values of run-time switches.
#pragma once

#include "kflags/emit/flags.h"

namespace kflags {

std::string runtimeHeaderName(const Manifest& manifest);

std::string runtimeHeader(const Definitions& definitions, const CompileSettings& settings);

}  // namespace kflags
