// Fills in a verification result whose compiler is missing, or could not build or run the probe.
#pragma once

#include "readback.h"

namespace kflags {

void markUnavailable(Verification::Result& result, std::string why);

// Marks the result as a mismatch. If a wrapper or an environment variable defines a switch's macro,
// the generated header's #error names the macro in `messages`. `outside` has the -D options that
// the compiler really got, which give the macro's value.
void explainFailure(const Manifest& manifest, const Readback& probe, const std::string& messages,
                    const Strings& outside, Verification::Result& result);

// Gives `device` the result of `host`, for a compile that failed before either pass could be read.
void copyHostResult(const Verification::Result& host, Verification::Result& device);

}  // namespace kflags
