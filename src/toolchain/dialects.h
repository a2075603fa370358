// One file for each compiler implements one of these.
#pragma once

#include "kflags/toolchain/dialect.h"

namespace kflags {

const Dialect& nvccDialect();
const Dialect& gccDialect();
const Dialect& msvcDialect();
const Dialect& nvrtcDialect();
const Dialect& openclDialect();
const Dialect& clangCudaDialect();
const Dialect& hipDialect();
const Dialect& hiprtcDialect();

// Those of linkArguments that a device link can use. Throws if nvcc cannot take one.
Strings nvccLibraryArguments(Options options, const Site& site);

// CCCL refuses cl.exe's older preprocessor from CUDA 13.2. Raw options may choose that all the
// same.
inline constexpr std::string_view kConformingPreprocessor = "/Zc:preprocessor";
bool choosesPreprocessor(const Options& options);

}  // namespace kflags
