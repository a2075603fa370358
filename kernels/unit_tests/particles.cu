#include "particles.h"

__device__ Seen seenOnDevice;

__global__ void report() { seenOnDevice = SEEN_HERE; }

Seen seenByNvcc() {
  int devices = 0;
  if (cudaGetDeviceCount(&devices) != cudaSuccess || devices == 0) return SEEN_HERE;
  Seen seen{};
  report<<<1, 1>>>();
  cudaMemcpyFromSymbol(&seen, seenOnDevice, sizeof seen);
  return seen;
}
