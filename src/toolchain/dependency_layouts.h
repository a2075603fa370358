// How each compiler lays out a dependency file. `files` already have their escapes.
#pragma once

#include "kflags/toolchain/dependency_request.h"

namespace kflags {

std::string gccDependencyFile(const DependencyRule& rule, const Strings& files, int version);
std::string clangDependencyFile(const DependencyRule& rule, const Strings& files, int version);
std::string nvccDependencyFile(const DependencyRule& rule, const Strings& files);

// A name with the escapes that GCC and clang give it for Make.
std::string escapedForMake(std::string_view name);

}  // namespace kflags
