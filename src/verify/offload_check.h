// Runs the probe through clang's CUDA, hipcc and hiprtc, whose device code is read as ELF files.
#pragma once

#include "kflags/verify/verify.h"

namespace kflags {

struct ProbeSetting {
  const Definitions& definitions;
  Options options;  // Their gpu_compiler names the compiler to check.
  const Site& site;
  std::string scratch;  // A temporary folder that holds the generated files.
  std::string folder;   // Where compilers run.
  std::optional<std::string> nvcc;
};

void checkOffload(const ProbeSetting& setting, Verification::Result& host,
                  Verification::Result& device);

void checkHiprtc(const ProbeSetting& setting, Verification::Result& result,
                 std::vector<Diagnostic>& warnings);

}  // namespace kflags
