#pragma once

#include <string>
#include <vector>

using Floats = std::vector<float>;

struct Result {
  std::string device;  // Empty if there is none.
  Floats volume;
};

// Each target has its own. Throws std::runtime_error if a step fails.
Result convolveOnDevice(const Floats& volume, const Floats& taps);

// Launches the kernel that `find` gives, through the CUDA runtime.
Result launchOnCuda(const void* (*find)(), const Floats& volume, const Floats& taps);
