// What belongs to an installed compiler beside its programs, and where it looks for more.
#pragma once

#include "kflags/toolchain/driver.h"

namespace kflags {

// The shared libraries that these programs load. Only ELF programs are asked.
Strings loadedLibraries(const Strings& programs);

// Where the loader looks to choose those libraries.
Strings loaderPaths();

// Where GCC looks for its programs and for a specs file. `output` is that of its -v.
Strings gccSearchedPaths(std::string_view output, const Command& command,
                         const CompilerFacts& facts);

// Where clang looks for configuration files, for GCC and for a C++ library.
Strings clangSearchedPaths(std::string_view output, const Command& command);

// Adds one of clang's configuration files, and those that it includes, to `programs`, and their
// options to `driverWords`.
void readClangConfiguration(const std::string& path, CompilerFacts& facts, int depth = 0);

}  // namespace kflags
