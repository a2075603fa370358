// The tests of hipcc and of clang's CUDA. They are tagged [.offload] where they are for both, which
// hides them from ctest; scripts/test-hip-clang runs them once for each compiler.
#pragma once

#include "harness.h"

namespace kflags {

struct Offload {
  Offload();  // The one that KFLAGS_TEST_GPU_COMPILER names.

  [[nodiscard]] bool isHip() const { return name == "hip"; }

  std::string name;     // As `gpu_compiler` has it.
  std::string backend;  // As `kflags flags` has it.
  std::string options;  // For a manifest, with one architecture.

  // For a shell. The first has that architecture, and the second goes before objects.
  std::string compiler;
  std::string linker;
  std::string libraries;
};

// The bytes of a `__device__` variable, in each image that lies in the file.
Strings deviceBytes(const std::string& path, std::string_view symbol);

// Likewise for an int, as "7" or "7 7".
std::string deviceInts(const std::string& path, std::string_view symbol);

}  // namespace kflags
