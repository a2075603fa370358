// Feeds the kernel sine waves, whose rates of change are known. The host's tolerance follows ORDER,
// so a kernel that was built with a lower order fails.
#include <cuda_runtime.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

#include "stencil.h"

int main() {
  std::vector<double> values(size_t{kFields} * CELLS);
  for (int i = 0; i < kFields * CELLS; ++i) values[i] = std::sin(i % CELLS * kSpacing);
  const size_t bytes = values.size() * sizeof(double);
  double* fields = nullptr;
  double* rates = nullptr;
  if (cudaMalloc(&fields, bytes) != cudaSuccess || cudaMalloc(&rates, bytes) != cudaSuccess) {
    std::puts("stencil: no CUDA device");
    return 77;
  }
  cudaMemcpy(fields, values.data(), bytes, cudaMemcpyHostToDevice);
  launchRates(fields, rates);
  cudaMemcpy(values.data(), rates, bytes, cudaMemcpyDeviceToHost);

  const Terms all[kFields] = ALL_TERMS;
  const double curvature = (2 * std::cos(kSpacing) - 2) / (kSpacing * kSpacing);
  double error = 0;
  for (int i = 0; i < kFields * CELLS; ++i) {
    const Terms& terms = all[i / CELLS];
    const double x = i % CELLS * kSpacing;
    double expected = terms.advect ? -terms.speed * std::cos(x) : 0;
    if (terms.diffuse) expected += terms.viscosity * curvature * std::sin(x);
    if (terms.decay) expected -= kflags::kDecayRate * std::sin(x);
    error = std::max(error, std::abs(values[i] - expected));
  }
  const bool right = error <= kflags::kTolerance;
  std::printf("stencil: order %d, largest error %.2g, tolerance %.2g: %s\n", ORDER, error,
              kflags::kTolerance, right ? "ok" : "WRONG");
  return right ? 0 : 1;
}
