// The Dialect of each compiler. Each is implemented in that compiler's folder.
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

// "-std=gnu++17" for "-std=c++17".
inline std::string withGnuExtensions(const std::string& standard) {
  return replaceAll(standard, "=c", "=gnu");
}

// The part of linkArguments that a device link can use. Throws if nvcc cannot take an argument.
Strings nvccLibraryArguments(Options options, const Site& site);

// From CUDA 13.2, CCCL refuses cl.exe's traditional preprocessor, so kflags asks for the conforming
// one, unless a raw option already chooses.
inline constexpr std::string_view kConformingPreprocessor = "/Zc:preprocessor";
bool choosesPreprocessor(const Options& options);

}  // namespace kflags
