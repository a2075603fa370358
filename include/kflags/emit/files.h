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

// Hands over the name and text of each file of `folder`, one at a time. Throws, before the first,
// if the options of one of the `needed` compilers cannot be spelt.
void emitFiles(const Definitions& definitions, const CompileSettings& settings,
               const std::string& folder, std::span<const Backend> needed,
               const std::function<void(const std::string& name, const std::string& text)>& take);

}  // namespace kflags
