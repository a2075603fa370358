// The table of back ends: one row of facts for each compiler.
#include "kflags/toolchain/backends.h"

#include "dialects.h"
#include "gpu_drivers.h"
#include "kflags/portable/compilers.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

const BackendFacts& factsOf(Backend backend) {
  // clang-format off
  static constexpr std::array<BackendFacts, kBackends.size()> kFacts = {{
    {"nvcc", Tool::kNvcc, false, "nvcc.rsp", kIsNvcc, nvccDialect, nvccDriver, "nvcc", "__CUDA_ARCH__", "sm_", "compute_"},
    {"host", Tool::kGcc, false, "host.rsp", "defined(__GNUC__)", gccDialect},
    {"msvc", Tool::kMsvc, false, "", "defined(_MSC_VER)", msvcDialect},
    {"nvrtc", Tool::kNvrtc, true, "nvrtc.txt", kIsNvrtc, nvrtcDialect, nullptr, "nvcc", "__CUDA_ARCH__", "sm_", "compute_"},
    {"opencl", Tool::kOpencl, true, "opencl.txt", kIsOpencl, openclDialect},
    {"clang-cuda", Tool::kGcc, false, "clang-cuda.rsp", "defined(__CUDA__)", clangCudaDialect, clangCudaDriver, "clang", "__CUDA_ARCH__", "sm_"},
    {"hip", Tool::kGcc, false, "hip.rsp", "defined(__HIP__)", hipDialect, hipDriver, "hip", "__HIP_DEVICE_COMPILE__", "", "", "HIP_"},
    {"hiprtc", Tool::kGcc, true, "hiprtc.txt", "defined(__HIPCC_RTC__)", hiprtcDialect, nullptr, "hip", "__HIP_DEVICE_COMPILE__"},
  }};
  // clang-format on
  return kFacts[static_cast<size_t>(backend)];
}

Strings backendNames() {
  Strings names;
  for (const Backend backend : kBackends) names.emplace_back(backendName(backend));
  return names;
}

Backend findBackend(std::string_view name) {
  for (const Backend backend : kBackends) {
    if (backendName(backend) == name) return backend;
  }
  throw Error(strf("unknown compiler '{}'", name), didYouMeanOrList(name, backendNames()));
}

}  // namespace kflags
