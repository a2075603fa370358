// What becomes of the options that nvcc hands to the host compiler by -Xcompiler.
#pragma once

#include "kflags/toolchain/argument_meaning.h"

namespace kflags {

// Whether the argument is a -Xcompiler whose words nvcc's shell only splits. Such words mean the
// same when each has a -Xcompiler of its own.
bool carriesPlainWords(const Argument& argument);

// The host compiler gets such a macro again when it compiles a CUDA unit's preprocessed text. This
// tells whether the name may occur in what nvcc has added by then, which no scan sees.
bool mayBeInGeneratedCode(const std::string& name);

}  // namespace kflags
