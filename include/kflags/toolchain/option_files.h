// The files that an option of GCC or clang makes a compile write or read, beyond its source, its
// headers and its output. Nothing here does I/O.
#pragma once

#include "kflags/toolchain/command_parser.h"

namespace kflags {

// How much of the output's path shows in the output, or decides which files are written and read.
// Each value covers those before it.
enum class OutputPathUse { kNothing, kAsGiven, kAbsolute, kWithCommand };

struct OptionFiles {
  Strings written = {};  // The compiler may leave some of these out.
  Strings read = {};     // Some of these may not exist.
  OutputPathUse outputPath = OutputPathUse::kNothing;
};

struct NamedCompile {
  std::string source;
  std::string output;
  Family family = Family::kGccAndClang;
  std::string pluginFolder = {};  // Where GCC looks for a plugin that is named without a path.
};

// Nothing unless all of the option's files are known.
std::optional<OptionFiles> filesOfOption(const Argument& option, const NamedCompile& compile);

// Whether the option belongs to a compile alone. A run of the preprocessor with it would fail, or
// would overwrite one of the compile's files.
bool disturbsPreprocessor(const Argument& option);

}  // namespace kflags
