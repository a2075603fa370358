#include <heat/rod.h>

namespace heat {

// Each cell but the two ends moves toward its neighbours.
__global__ void diffuse(Rod* rods) {
  const Real* from = rods[0].temperatures;
  for (int i = threadIdx.x + 1; i < CELLS - 1; i += blockDim.x) {
    const Real next = from[i] + (from[i - 1] - 2 * from[i] + from[i + 1]) / 4;
    if (kflags::kChecks && next < 0) __trap();
    rods[1].temperatures[i] = next;
  }
}

int sizeInCudaCode() { return sizeof(Rod); }

bool step(Rod& rod) {
  Rod* rods = nullptr;
  if (cudaMalloc(&rods, 2 * sizeof rod) != cudaSuccess) return false;
  for (int i = 0; i < 2; ++i) cudaMemcpy(rods + i, &rod, sizeof rod, cudaMemcpyHostToDevice);
  diffuse<<<1, 128>>>(rods);
  const bool ran = cudaGetLastError() == cudaSuccess &&
                   cudaMemcpy(&rod, rods + 1, sizeof rod, cudaMemcpyDeviceToHost) == cudaSuccess;
  cudaFree(rods);
  return ran;
}

}  // namespace heat
