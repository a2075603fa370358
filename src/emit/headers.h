// What the writers of the two headers share.
#pragma once

#include "kflags/emit/files.h"

namespace kflags {

inline constexpr std::string_view kIsNvrtc = "defined(__CUDACC_RTC__)";
inline constexpr std::string_view kIsOpencl =
    "(defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__))";

// The config header is these two parts. The first is also the preamble for run-time compilers.
std::string portablePart(const Definitions& definitions);
void appendHostPart(std::string& out, const Definitions& definitions);

// Nothing if the manifest turns the guard off.
void appendGuard(std::string& out, const Definitions& definitions);

// The members of resolved.json after its version.
void writeResolved(JsonWriter& json, const Definitions& definitions, const Options& options);

// In the form that C++11 takes.
std::string openNamespace(const Manifest& manifest);
std::string closeNamespace(const Manifest& manifest);

struct JitInputs {
  std::string_view preamble;
  const Strings& nvrtc;
  const std::string& opencl;
  const Switch* openclKeyword;  // A switch that OpenCL cannot take.
  bool fuseMultiplyAdd;
};

std::string jitHeader(const Manifest& manifest, const JitInputs& inputs);

}  // namespace kflags
