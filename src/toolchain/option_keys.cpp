// The table of manifest options: one row for each option, and one column of spellings for each
// compiler.
#include "kflags/support/platform.h"
#include "kflags/toolchain/options.h"

namespace kflags {
namespace {

using Shape = OptionSpec::Shape;

constexpr std::string_view kRoundedMath = "true:-cl-fp32-correctly-rounded-divide-sqrt";

// nvcc.exe turns -g into /Zi, which keeps the information outside the object, in one file for all.
constexpr std::string_view kNvccDebug = kWindows ? "true:-Xcompiler=/Z7" : "true:-g";

// nvcc's debug and math options each reach one side. clang gives every option to both, unless it
// is told otherwise. Its own -ffast-math would also drop NaNs and reorder sums, as nvcc's does not.
constexpr std::string_view kClangDebug = "true:-Xarch_host|-g";
constexpr std::string_view kClangLines = "true:-Xarch_device|-gline-tables-only";
constexpr std::string_view kClangFmad =
    "true:-Xarch_device|-ffp-contract=fast false:-Xarch_device|-ffp-contract=off";
constexpr std::string_view kClangFtz =
    "true:-fgpu-flush-denormals-to-zero false:-fno-gpu-flush-denormals-to-zero";
constexpr std::string_view kClangCudaFastMath =
    "true:-fgpu-flush-denormals-to-zero|-fcuda-approx-transcendentals|-Xarch_device|-fapprox-func";
constexpr std::string_view kHipFastMath =
    "true:-fgpu-flush-denormals-to-zero|-fno-hip-fp32-correctly-rounded-divide-sqrt|-Xarch_device|-"
    "fapprox-func";
constexpr std::string_view kHipRounding =
    "true:-fhip-fp32-correctly-rounded-divide-sqrt|-Xarch_device|-fno-approx-func "
    "false:-fno-hip-fp32-correctly-rounded-divide-sqrt";

// HIP's headers refuse a host compiler that does not define this macro.
constexpr std::string_view kHipPlatform = "hip:-D__HIP_PLATFORM_AMD__";

// clang-format off
// The columns of spellings are nvcc, host, msvc, nvrtc and opencl; then clang-cuda, hip and hiprtc.
constexpr std::array<OptionSpec, kOptionCount> kTable = {{
  {Option::kStd, "std", Shape::kNumber, "11 14 17 20 23", "17",
   {"*:-std=c++{}", "*:-std=c++{}", "11:/std:c++14 23:/std:c++latest *:/std:c++{}", "*:-std=c++{}", "",
    "*:-std=c++{}", "*:-std=c++{}", "*:-std=c++{}"}},
  {Option::kCStd, "c_std", Shape::kNumber, "99 11 17 23", "",
   {"", "23:-std=c2x *:-std=c{}", "99:/std:c11 23:/std:clatest *:/std:c{}", "", ""}},
  {Option::kOpenclStd, "opencl_std", Shape::kText, "1.1 1.2 2.0 3.0", "",
   {"", "", "", "", "*:-cl-std=CL{}"}},
  {Option::kOptimize, "optimize", Shape::kNumber, "0 1 2 3", "2",
   {"*:-O{}", "*:-O{}", "0:/Od 1:/O1 *:/O2", "", "0:-cl-opt-disable",
    "*:-O{}", "*:-O{}", "*:-O{}"}},
  {Option::kDebug, "debug", Shape::kBool, "", "",
   {kNvccDebug, "true:-g", "true:/Z7", "", "",
    kClangDebug, kClangDebug, ""}},
  {Option::kDeviceDebug, "device_debug", Shape::kBool, "", "",
   {"true:-G", "", "", "true:-G", "true:-g",
    "true:-Xarch_device|-g|--cuda-noopt-device-debug|-Qunused-arguments", "true:-Xarch_device|-g", "true:-g"}},
  {Option::kLineInfo, "line_info", Shape::kBool, "", "",
   {"true:-lineinfo", "", "", "true:-lineinfo", "",
    kClangLines, kClangLines, "true:-gline-tables-only"}},
  {Option::kMaxRegisters, "max_registers", Shape::kNumber, "", "",
   {"*:-maxrregcount={}", "", "", "*:-maxrregcount={}", "",
    "*:-Xcuda-ptxas|-maxrregcount={}", "", ""}},
  {Option::kRdc, "rdc", Shape::kBool, "", "",
   {"true:-rdc=true", "", "", "true:-rdc=true", "",
    "true:-fgpu-rdc", "true:-fgpu-rdc", ""}},
  {Option::kCudart, "cudart", Shape::kText, "static shared none", "static",
   {"shared:-cudart=shared none:-cudart=none", "", "", "", "",
    "*:", "", ""}},
  {Option::kFastMath, "fast_math", Shape::kBool, "", "",
   {"true:--use_fast_math", "", "", "true:--use_fast_math", "true:-cl-fast-relaxed-math",
    kClangCudaFastMath, kHipFastMath, kHipFastMath}},
  {Option::kFmad, "fmad", Shape::kBool, "", "",
   {"*:--fmad={}", "", "", "*:--fmad={}", "true:-cl-mad-enable",
    kClangFmad, kClangFmad, kClangFmad}},
  {Option::kFtz, "ftz", Shape::kBool, "", "",
   {"*:--ftz={}", "", "", "*:--ftz={}", "true:-cl-denorms-are-zero",
    kClangFtz, kClangFtz, kClangFtz}},
  {Option::kPrecDiv, "prec_div", Shape::kBool, "", "",
   {"*:--prec-div={}", "", "", "*:--prec-div={}", kRoundedMath,
    "true:-mllvm|-nvptx-prec-divf32=2 false:-mllvm|-nvptx-prec-divf32=1", kHipRounding, kHipRounding}},
  {Option::kPrecSqrt, "prec_sqrt", Shape::kBool, "", "",
   {"*:--prec-sqrt={}", "", "", "*:--prec-sqrt={}", kRoundedMath,
    "true:-mllvm|-nvptx-prec-sqrtf32=1|-mllvm|-nvvm-reflect-add=__CUDA_PREC_SQRT=1 false:-mllvm|-nvptx-prec-sqrtf32=0",
    kHipRounding, kHipRounding}},
  {Option::kLto, "lto", Shape::kBool, "", "",
   {"", "true:-flto", "true:/GL", "", ""}},
  {Option::kDeviceLto, "device_lto", Shape::kBool, "", "",
   {"true:-rdc=true", "", "", "", "",
    "", "true:-fgpu-rdc", ""}},
  {Option::kArch, "arch", Shape::kArch},
  {Option::kHipArch, "hip_arch", Shape::kArch},
  {Option::kIncludeDirs, "include_dirs", Shape::kList},
  {Option::kLibDirs, "lib_dirs", Shape::kList},
  {Option::kLibs, "libs", Shape::kList},
  {Option::kNvcc, "nvcc", Shape::kList},
  {Option::kHost, "host", Shape::kList},
  {Option::kNvrtc, "nvrtc", Shape::kList},
  {Option::kOpencl, "opencl", Shape::kList},
  {Option::kClangCuda, "clang_cuda", Shape::kList},
  {Option::kHip, "hip", Shape::kList},
  {Option::kHiprtc, "hiprtc", Shape::kList},
  {Option::kLink, "link", Shape::kList},
  {Option::kLinkPrivate, "link_private", Shape::kList},
  {Option::kDeviceLink, "device_link", Shape::kList},
  {Option::kCxx, "cxx", Shape::kText},
  {Option::kCc, "cc", Shape::kText},
  {Option::kCudaHost, "cuda_host", Shape::kText},
  {Option::kGpuCompiler, "gpu_compiler", Shape::kText, "nvcc clang hip", "",
   {"", kHipPlatform, "", "", "",
    "", kHipPlatform, ""}},
  {Option::kLanguage, "language", Shape::kText, "cuda c++ c"},
}};
// clang-format on

}  // namespace

const std::array<OptionSpec, kOptionCount>& optionTable() { return kTable; }

const OptionSpec& specOf(Option option) { return kTable[static_cast<size_t>(option)]; }

std::optional<Backend> readerOf(Option list) {
  for (const Backend backend : kBackends) {
    if (rawListOf(backend) == list) return backend;
  }
  return std::nullopt;
}

std::optional<Option> rawListOf(Backend backend) {
  switch (backend) {
    case Backend::kNvcc: return Option::kNvcc;
    case Backend::kNvrtc: return Option::kNvrtc;
    case Backend::kOpencl: return Option::kOpencl;
    case Backend::kClangCuda: return Option::kClangCuda;
    case Backend::kHip: return Option::kHip;
    case Backend::kHiprtc: return Option::kHiprtc;
    default: return std::nullopt;
  }
}

Option archOptionOf(Backend backend) {
  return factsOf(backend).gpuCompiler == "hip" ? Option::kHipArch : Option::kArch;
}

bool reaches(Option option, Backend backend) {
  const OptionSpec& spec = specOf(option);
  if (spec.shape == Shape::kArch) return isGpuCompiler(backend) && option == archOptionOf(backend);
  return option == Option::kIncludeDirs || (option == Option::kHost && !isJit(backend)) ||
         option == rawListOf(backend) || !spec.spellings[static_cast<size_t>(backend)].empty();
}

const OptionSpec& findOption(std::string_view key, Location where) {
  Strings keys;
  for (const OptionSpec& spec : kTable) {
    if (spec.key == key) return spec;
    keys.emplace_back(spec.key);
  }
  throw Error(where, strf("unknown option '{}'", key), didYouMeanOrList(key, keys));
}

}  // namespace kflags
