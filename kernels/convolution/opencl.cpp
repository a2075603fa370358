#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <kernel_opencl.h>

#include <stdexcept>

#include "convolution.h"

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

Result convolveOnDevice(const Bytes& volume, const Bytes& taps) {
  cl_device_id device = findDevice();
  if (device == nullptr) return {};
  cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
  const char* source = kflags::opencl::kKernel;
  const std::string options = openclOptions(kflags::opencl::kKernelOptions);
  cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
  char text[4096] = {};
  if (clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr) != CL_SUCCESS) {
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof text, text, nullptr);
    throw std::runtime_error(text);
  }
  cl_kernel kernel = clCreateKernel(program, "convolve", nullptr);
  cl_mem buffer = nullptr;
  cl_uint index = 0;
  for (Bytes data : {volume, taps, volume}) {
    buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, data.size(), data.data(), nullptr);
    check(clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffer));
  }

  const size_t local[] = {size_t(BLOCK_X), size_t(BLOCK_Y), size_t(BLOCK_Z)};
  const size_t global[] = {GRID_X * local[0], GRID_Y * local[1], GRID_Z * local[2]};
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
  check(clEnqueueNDRangeKernel(queue, kernel, 3, nullptr, global, local, 0, nullptr, nullptr));
  Bytes out(volume.size());
  check(
      clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, out.size(), out.data(), 0, nullptr, nullptr));
  clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof text, text, nullptr);
  return {std::string(text) + " by OpenCL", out};
}
