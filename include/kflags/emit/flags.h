// The options for each compiler.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

// Throws an Error if a macro cannot be given to OpenCL.
void refuseOpenclKeywords(const Manifest& manifest);

// Throws an Error if OpenCL would have to go without an include folder.
void refuseOpenclFolders(const CompileSettings& settings);

// The options and a -D for each switch, which need no generated file.
// Throws an Error if the compiler cannot take one of them.
Strings selfContainedFlags(const Definitions& definitions, Backend backend,
                           const CompileSettings& settings);

// The options, and what makes the compiler read the config header before any other. `folder` is the
// absolute path of the generated files. `forced` names a file there that stands for the header.
Strings flagsWithHeader(const Definitions& definitions, Backend backend,
                        const CompileSettings& settings, const std::string& folder,
                        std::string forced = {});
std::string optionsFileWithHeader(const Definitions& definitions, Backend backend,
                                  CompileSettings settings, const std::string& folder,
                                  std::string forced = {});

// The compiler's options, with the headers that raw ones force taken out.
HeaderOrder orderedOptions(Backend backend, const CompileSettings& settings);

// The -D options that go with the config header, for what is read before it.
Strings earlyFlags(const Definitions& definitions, Backend backend, const HeaderOrder& order);

// A generated file may be for a compiler that nobody uses, so a fault waits there until one does.
struct FlagsOrFault {
  Strings flags;      // After a fault, one option that the compiler refuses, and so shows.
  std::string fault;  // As an identifier. Empty if there is none.
};

}  // namespace kflags
