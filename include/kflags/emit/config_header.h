// The config header. Every unit reads it, so it includes nothing, and is warning-free as C99, C++11
// to 20, CUDA, NVRTC and OpenCL C. It has only ASCII: other characters in a string, a token or a
// doc are written as escapes of the same value.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

std::string configHeaderName(const Manifest& manifest);

// Its part for every compiler, with a literal for each switch. host_part.h has the rest.
std::string literalPart(const Definitions& definitions);

// The whole header, from that part.
std::string configHeader(const Definitions& definitions, std::string literals);

// The names and texts of two headers that lie beside it, and give only its macros. One is for
// -imacros and the other for nvcc's -Xcompiler=-include, which both come before a plain -include.
std::vector<std::pair<std::string, std::string>> macroHeaders(const Manifest& manifest);
std::string macroHeaderStem(const Manifest& manifest);  // Their name without its extension.

}  // namespace kflags
