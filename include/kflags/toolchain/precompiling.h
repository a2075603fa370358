// How GCC and clang make and take a precompiled header, and under which options that changes no
// object.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

// False if an object from a precompiled header is not known to be that of a plain compile.
bool canPrecompile(const CompileCommand& command);

// Whether the command may warn of an unused private field, which clang does not for a precompiled
// class.
bool mayWarnOfPrivateFields(const CompileCommand& command);

// What completes a command, so that it precompiles `source` into `folder`.
Strings precompilingWords(const CompileCommand& command, const std::string& source,
                          const std::string& folder);
std::string precompiledFileIn(const CompileCommand& command, const std::string& folder);

// What stands for all forced headers, in a compile that takes the file in `folder`. The compile
// fails if the compiler refuses that file.
Strings wordsToTakePrecompiled(const CompileCommand& command, const std::string& folder);

// Whether a precompiled header has the whole path of each file, however the file was spelt.
bool precompilesWholePaths(const CompileCommand& command);

// Whether an object from a precompiled header has a name that a plain compile may number otherwise.
bool mayHaveOtherNames(const CompileCommand& command, std::string_view object);

}  // namespace kflags
