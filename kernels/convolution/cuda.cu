#include <stdexcept>
#include <type_traits>

#include "convolution.h"

using REAL = std::conditional_t<kflags::kReal == kflags::Real::kDouble, double, float>;
#include "kernel.cu"

void takeArguments(const Words& arguments) {
  if (!arguments.empty()) throw std::runtime_error("nvcc has compiled every value in");
}

Result convolveOnDevice(const Bytes& volume, const Bytes& taps) {
  return launchOnCuda([] { return reinterpret_cast<const void*>(convolve); }, volume, taps);
}
