// Feeds the kernel sine waves, whose rates of change are known. The host's tolerance follows ORDER,
// so a kernel that was built with a lower order fails. Each argument, such as ORDER=5, changes a
// run-time switch and runs the kernel again.
#include <cuda_runtime.h>
#include <stencil_runtime.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

#include "stencil.h"

static double microsecondsPerLaunch(const double* fields, double* rates) {
  constexpr int kLaunches = 1000;
  const auto launch = [&] {
    for (int i = 0; i < kLaunches; ++i) launchRates(fields, rates);
    cudaDeviceSynchronize();
    return std::chrono::steady_clock::now();
  };
  const auto start = launch();
  return std::chrono::duration<double, std::micro>(launch() - start).count() / kLaunches;
}

static int runOnce() {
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
  const double took = microsecondsPerLaunch(fields, rates);
  cudaMemcpy(values.data(), rates, bytes, cudaMemcpyDeviceToHost);
  cudaFree(fields);
  cudaFree(rates);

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
  std::printf("stencil: order %d, %.3f us, largest error %.2g, tolerance %.2g: %s\n", ORDER, took,
              error, kflags::kTolerance, right ? "ok" : "WRONG");
  return right ? 0 : 1;
}

int main(int count, char** words) try {
  kflags::Settings settings;
  kflags::apply(settings.readEnvironment().resolve());
  int status = runOnce();
  for (int i = 1; i < count && status == 0; ++i) {
    kflags::apply(settings.set(words[i]).resolve());
    status = runOnce();
  }
  return status;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "stencil: %s\n", failure.what());
  return 1;
}
