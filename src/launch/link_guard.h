// Gives a reused object the link guard that a new compile would give it. The guard has a value for
// each switch, so without this step every object would depend on every switch.
#pragma once

#include <unordered_map>

#include "kflags/toolchain/compile_command.h"

namespace kflags {

using GuardValues = std::unordered_map<std::string, uint64_t>;  // By the name of the symbol.

// Whether the command's object keeps the guard as ELF symbols, which setGuard can rewrite.
bool canSetGuard(const CompileCommand& command);

// Returns false unless `object` is a little-endian ELF object that has every one of the symbols.
bool setGuard(std::string& object, const GuardValues& values);

}  // namespace kflags
