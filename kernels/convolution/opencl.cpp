#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <convolution_jit.h>

#include <stdexcept>

#include "convolution.h"

#define KERNEL_SOURCE(...) #__VA_ARGS__
static const char* const kSource = R"(
#define GLOBAL __global
#define __global__ __kernel
#define __device__
#define __shared__ __local
#define __syncthreads() barrier(CLK_LOCAL_MEM_FENCE)
#define threadIdx ((int3)(get_local_id(0), get_local_id(1), get_local_id(2)))
#define blockIdx ((int3)(get_group_id(0), get_group_id(1), get_group_id(2)))
)"
#include "kernel.inc"
    ;

static void check(cl_int status) {
  if (status != CL_SUCCESS) throw std::runtime_error("OpenCL error " + std::to_string(status));
}

// A GPU if there is one.
static cl_device_id findDevice() {
  cl_platform_id platforms[8] = {};
  clGetPlatformIDs(8, platforms, nullptr);
  cl_device_id device = nullptr;
  for (const cl_device_type type :
       {cl_device_type{CL_DEVICE_TYPE_GPU}, cl_device_type{CL_DEVICE_TYPE_ALL}}) {
    for (cl_platform_id platform : platforms) {
      if (platform != nullptr && clGetDeviceIDs(platform, type, 1, &device, nullptr) == CL_SUCCESS)
        return device;
    }
  }
  return nullptr;
}

Result convolveOnDevice(const Floats& volume, const Floats& taps) {
  cl_device_id device = findDevice();
  if (device == nullptr) return {};
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const char* source = kSource;
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  char text[4096] = {};
  if (clBuildProgram(program, 1, &device, kflags::jit::kOpenclOptions, nullptr, nullptr) !=
      CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, nullptr);
    throw std::runtime_error(text);
  }
  cl_kernel kernel = clCreateKernel(program, "convolve", nullptr);
  cl_mem buffer = nullptr;
  cl_uint index = 0;
  for (Floats data : {volume, taps, volume}) {
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, data.size() * sizeof(float), data.data(),
                            nullptr);
    check(clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffer));
  }

  const size_t local[] = {BLOCK_X, BLOCK_Y, BLOCK_Z};
  const size_t global[] = {GRID_X * local[0], GRID_Y * local[1], GRID_Z * local[2]};
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  check(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global, local, 0, nullptr, nullptr));
  Floats out(volume.size());
  check(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.size() * sizeof(float), out.data(), 0,
                            nullptr, nullptr));
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, nullptr);
  return {std::string(text) + " by OpenCL", out};
}
