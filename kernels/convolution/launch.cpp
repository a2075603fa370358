#include <cuda_runtime.h>

#include <stdexcept>

#include "convolution.h"

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

static void* upload(const Floats& data) {
  void* buffer = nullptr;
  check(cudaMalloc(&buffer, data.size() * sizeof(float)));
  check(cudaMemcpy(buffer, data.data(), data.size() * sizeof(float), cudaMemcpyHostToDevice));
  return buffer;
}

Result launchOnCuda(const void* (*find)(), const Floats& volume, const Floats& taps) {
  const void* kernel = find();
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) return {};
  void* buffers[] = {upload(volume), upload(taps), upload(volume)};
  void* arguments[] = {&buffers[0], &buffers[1], &buffers[2]};
  check(cudaLaunchKernel(kernel, dim3(GRID_X, GRID_Y, GRID_Z), dim3(BLOCK_X, BLOCK_Y, BLOCK_Z),
                         arguments, 0, nullptr));
  Floats out(volume.size());
  check(cudaMemcpy(out.data(), buffers[2], out.size() * sizeof(float), cudaMemcpyDeviceToHost));
  return {std::string(device.name) + " by CUDA", out};
}
