// What a column says when its compiler has given no answer.
#pragma once

#include "readback.h"

namespace kflags {

void unavailable(Verification::Result& result, std::string why);

// The header refuses a definition from outside, and names the macro in its #error. `outside` has
// the -D options that the compiler really got, which tell what a wrapper or a variable set it to.
void explainFailure(const Manifest& manifest, const Readback& probe, const std::string& messages,
                    const Strings& outside, Verification::Result& result);

// For a compile that failed before either pass could be read.
void shareFate(const Verification::Result& host, Verification::Result& device);

}  // namespace kflags
