// Gives a reused object the link guard that a new compile would. Otherwise each object would depend
// on every switch.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>

namespace kflags {

using GuardValues = std::unordered_map<std::string, uint64_t>;  // By symbol.

// False unless this is a little-endian ELF object that has every one of the symbols.
bool setGuard(std::string& object, const GuardValues& values);

}  // namespace kflags
