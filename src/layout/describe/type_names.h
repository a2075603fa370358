// Makes one key of the ways in which compilers spell a type's name.
#pragma once

#include "kflags/support/text.h"

namespace kflags {

enum class Scopes { kKeep, kDrop };

// Equal for GCC's `a::V<long unsigned int, 3>` and clang's `a::V<unsigned long, 3UL>`. With
// Scopes::kDrop, also for the `V<unsigned long,3>` of nvcc's device code.
uint64_t typeKey(std::string_view name, Scopes scopes);

// For a message: without anonymous namespaces, and cut short where it is long.
std::string shownName(std::string_view name, size_t longest = 160);

// "Vec" for "ns::Vec<float>", and "run" for "ns::run(int)".
std::string lastWordOf(std::string_view name);

// Drops the anonymous namespaces of each compiler, and the one that nvcc puts static variables in.
std::string withoutHiddenScopes(std::string name);

}  // namespace kflags
