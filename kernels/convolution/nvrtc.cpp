#include <cuda_runtime.h>
#include <nvrtc.h>

#include <stdexcept>

#include "convolution.h"

#define KERNEL_SOURCE(...) "extern \"C\" {" #__VA_ARGS__ "}"
static const char* const kSource = "#define GLOBAL\n"
#include "kernel.inc"
    ;

static const void* compileKernel() {
  nvrtcProgram program = nullptr;
  nvrtcCreateProgram(&program, kSource, "kernel.inc", 0, nullptr, nullptr);
  const Words options = nvrtcOptions();
  std::vector<const char*> pointers;
  for (const std::string& option : options) pointers.push_back(option.c_str());
  const bool compiled = nvrtcCompileProgram(program, static_cast<int>(pointers.size()),
                                            pointers.data()) == NVRTC_SUCCESS;
  size_t size = 0;
  (compiled ? nvrtcGetPTXSize : nvrtcGetProgramLogSize)(program, &size);
  static std::string text(size, '\0');  // The library loads it lazily.
  (compiled ? nvrtcGetPTX : nvrtcGetProgramLog)(program, text.data());
  if (!compiled) throw std::runtime_error(text);
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  cudaLibraryLoadData(&library, text.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  cudaLibraryGetKernel(&kernel, library, "convolve");
  return kernel;
}

Result convolveOnDevice(const Bytes& volume, const Bytes& taps) {
  return launchOnCuda(compileKernel, volume, taps);
}
