// Gives a reused object the link guard that a new compile would give it. The guard has a value for
// each switch, so without this step every object would depend on every switch.
#pragma once

#include "kflags/emit/guard.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

// Whether the command's object keeps the guard as ELF symbols, which setGuard can rewrite.
bool canSetGuard(const CompileCommand& command);

// Returns false unless `object` is a little-endian ELF object that has a guard of the same
// switches. An empty guard changes nothing.
bool setGuard(std::string& object, const Guard& guard);

}  // namespace kflags
