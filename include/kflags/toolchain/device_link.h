// The link of relocatable device code, which must agree with the compiles that made it.
#pragma once

#include "kflags/toolchain/compile_command.h"

namespace kflags {

// `job.inputs` are objects and static libraries in `inputFolder`, and `compiles` made the
// relocatable ones. Throws if nvcc cannot take a path.
LinkCommand deviceLinkCommand(const LinkJob& job, const std::string& inputFolder,
                              const std::vector<const CompileCommand*>& compiles);

// The link's options, with the choice of the CUDA runtime that a raw option of a compile has made.
Options withRawRuntime(Options link, const std::vector<const CompileCommand*>& compiles);

}  // namespace kflags
