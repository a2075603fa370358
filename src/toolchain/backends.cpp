#include "kflags/toolchain/backends.h"

#include "kflags/portable/compilers.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

const BackendFacts& factsOf(Backend backend) {
  // clang-format off
  static constexpr std::array<BackendFacts, kBackends.size()> kFacts = {{
    {"nvcc", Tool::kNvcc, false, "nvcc.rsp", kIsNvcc, "__CUDA_ARCH__", "sm_", "compute_"},
    {"host", Tool::kGcc, false, "host.rsp", "defined(__GNUC__)"},
    {"msvc", Tool::kMsvc, false, "", "defined(_MSC_VER)"},
    {"nvrtc", Tool::kNvrtc, true, "nvrtc.txt", kIsNvrtc, "__CUDA_ARCH__", "sm_", "compute_"},
    {"opencl", Tool::kOpencl, true, "opencl.txt", kIsOpencl},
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
