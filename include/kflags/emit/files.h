// The text of every generated file. Nothing here does I/O.
#pragma once

#include <span>

#include "kflags/emit/config_header.h"
#include "kflags/emit/flags.h"
#include "kflags/emit/host_part.h"
#include "kflags/emit/jit_header.h"
#include "kflags/emit/resolved_json.h"

namespace kflags {

// A warning, if only the place of the project keeps nvcc.exe from reading its options from a file.
// The other files still serve.
std::optional<Diagnostic> absolutePathWarning(const Definitions& definitions,
                                              const CompileSettings& settings,
                                              const std::string& folder);

// The name and text of each file, in the order in which they are to be written.
using NamedTexts = std::vector<std::pair<std::string, std::string>>;

// The files of `folder`. Throws if the options of one of the `needed` compilers cannot be spelt.
// The options file of a compiler in `lackingFileRules` gets an option that makes it fail.
NamedTexts emitFiles(const Definitions& definitions, const CompileSettings& settings,
                     const std::string& folder, std::span<const Backend> needed,
                     std::span<const Backend> lackingFileRules = {});

}  // namespace kflags
