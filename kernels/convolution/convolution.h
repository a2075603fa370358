#pragma once

#include <string>
#include <vector>

using Words = std::vector<std::string>;
using Bytes = std::vector<char>;  // Elements of the type that REAL names.

struct Result {
  std::string device;  // Empty if there is none.
  Bytes volume;
};

// Each target has its own of these two. They throw std::runtime_error if a step fails.
void takeArguments(const Words& arguments);
Result convolveOnDevice(const Bytes& volume, const Bytes& taps);

// For the values that were taken.
Words nvrtcOptions();
std::string openclOptions(const char* own);

// Launches the kernel that `find` gives, through the CUDA runtime.
Result launchOnCuda(const void* (*find)(), const Bytes& volume, const Bytes& taps);
