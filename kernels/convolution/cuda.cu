#include "convolution.h"
#include "kernel.cu"

Result convolveOnDevice(const Floats& volume, const Floats& taps) {
  return launchOnCuda([] { return reinterpret_cast<const void*>(convolve); }, volume, taps);
}
