// The GpuDriver of each compiler of `.cu` files. Each is implemented in that compiler's folder.
#pragma once

#include "kflags/toolchain/gpu_driver.h"

namespace kflags {

const GpuDriver& nvccDriver();
const GpuDriver& clangCudaDriver();
const GpuDriver& hipDriver();

// From HIPCXX, HIP_PATH, ROCM_PATH or PATH. Throws if there is no hipcc.
Toolkit findHipToolkit();

// clang shares these with nvcc. `start` is nvcc, -ccbin and a host compiler.
LinkCommand nvccDeviceLink(Strings start, const LinkJob& job, const std::string& inputFolder,
                           const std::vector<const CompileCommand*>& compiles);
Strings cudaRuntime(const LinkJob& job);
// Whether the compile runs ptxas, and no option asks ptxas to print kernel figures.
bool runsQuietPtxas(const CompileCommand& command);

}  // namespace kflags
