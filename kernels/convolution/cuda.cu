#include "convolution.h"

#define KERNEL_SOURCE(...) __VA_ARGS__
#define GLOBAL
#include "kernel.inc"

Result convolveOnDevice(const Floats& volume, const Floats& taps) {
  return launchOnCuda([] { return reinterpret_cast<const void*>(convolve); }, volume, taps);
}
