// What the writers of the two headers share.
#pragma once

#include "kflags/emit/files.h"

namespace kflags {

// In the form that C++11 takes.
std::string openNamespace(const Manifest& manifest);
std::string closeNamespace(const Manifest& manifest);

struct JitInputs {
  const std::string& configHeader;
  const Strings& nvrtc;
  const std::string& opencl;
  const Switch* openclKeyword;  // A switch that OpenCL cannot take.
  bool fuseMultiplyAdd;
};

std::string jitHeader(const Manifest& manifest, const JitInputs& inputs);

}  // namespace kflags
