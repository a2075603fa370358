// The lines of the config header that lead a unit's calls of CUDA through kflags, where a variant
// has run-time switches. portable/runtime/hooks.h has what happens then.
#pragma once

#include <string>
#include <string_view>

namespace kflags {

// The condition under which a unit's calls are hooked.
inline constexpr std::string_view kHasHooks =
    "defined(__ELF__) && defined(__LP64__) && !defined(KFLAGS_NO_LAUNCH_HOOKS)";

// Renames the unit's calls, whether CUDA's headers come before these lines or after them.
const std::string& hookNames();

// Defines the functions that have the new names. One unit of a program or library needs these.
const std::string& hookDefinitions();

}  // namespace kflags
