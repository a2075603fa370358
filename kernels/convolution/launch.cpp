#include <cuda_runtime.h>

#include <chrono>
#include <cstdio>
#include <stdexcept>

#include "convolution.h"

static void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

static void* upload(const Bytes& data) {
  void* buffer = nullptr;
  check(cudaMalloc(&buffer, data.size()));
  check(cudaMemcpy(buffer, data.data(), data.size(), cudaMemcpyHostToDevice));
  return buffer;
}

Result launchOnCuda(const void* (*find)(), const Bytes& volume, const Bytes& taps) {
  const void* kernel = find();
  cudaDeviceProp device{};
  if (cudaGetDeviceProperties(&device, 0) != cudaSuccess) return {};
  void* buffers[] = {upload(volume), upload(taps), upload(volume)};
  void* arguments[] = {&buffers[0], &buffers[1], &buffers[2]};
  const auto launch = [&](int times) {
    for (int i = 0; i < times; ++i) {
      check(cudaLaunchKernel(kernel, dim3(GRID_X, GRID_Y, GRID_Z), dim3(BLOCK_X, BLOCK_Y, BLOCK_Z),
                             arguments, 0, nullptr));
    }
    check(cudaDeviceSynchronize());
    return std::chrono::steady_clock::now();
  };
  const auto start = launch(20);
  const std::chrono::duration<double, std::micro> took = launch(100) - start;
  std::printf("convolution: a launch takes %.2f us\n", took.count() / 100);
  Bytes out(volume.size());
  check(cudaMemcpy(out.data(), buffers[2], out.size(), cudaMemcpyDeviceToHost));
  return {std::string(device.name) + " by CUDA", out};
}
