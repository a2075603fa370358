#include "stencil.h"

__device__ __forceinline__ double rateOf(const Terms& terms, const double* field, int cell) {
  const auto u = [&](int offset) { return field[(cell + offset + CELLS) % CELLS]; };
  double rate = 0;
  if (terms.advect) {
    const double slope =
        kflags::kFifthOrder
            ? (-2 * u(-3) + 15 * u(-2) - 60 * u(-1) + 20 * u(0) + 30 * u(1) - 3 * u(2)) / 60
            : (u(-2) - 6 * u(-1) + 3 * u(0) + 2 * u(1)) / 6;
    rate -= terms.speed * slope / kSpacing;
  }
  if (terms.diffuse) rate += terms.viscosity * (u(-1) - 2 * u(0) + u(1)) / (kSpacing * kSpacing);
  if (terms.decay) rate -= kflags::kDecayRate * u(0);
  return rate;
}

__global__ void computeRates(const double* fields, double* rates) {
  const Terms terms[kFields] = ALL_TERMS;
  const int cell = blockIdx.x * BLOCK + threadIdx.x;
#pragma unroll
  for (int f = 0; f < kFields; ++f)
    rates[f * CELLS + cell] = rateOf(terms[f], fields + f * CELLS, cell);
}

void launchRates(const double* fields, double* rates) {
  computeRates<<<CELLS / BLOCK, BLOCK>>>(fields, rates);
}
