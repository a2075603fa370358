#include <heat/rod.h>

// For a viewer to load at run time. Each block paints one rod.
extern "C" __global__ void colour(const heat::Rod* rods, unsigned char* red) {
  for (int i = threadIdx.x; i < CELLS; i += blockDim.x)
    red[blockIdx.x * CELLS + i] = rods[blockIdx.x].temperatures[i] * 2;
}
