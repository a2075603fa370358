// One row for each option, and one column for each compiler.
#include "kflags/support/platform.h"
#include "kflags/toolchain/options.h"

namespace kflags {
namespace {

using Shape = OptionSpec::Shape;

constexpr std::string_view kRoundedMath = "true:-cl-fp32-correctly-rounded-divide-sqrt";

// nvcc.exe turns -g into /Zi, which keeps the information outside the object, in one file for all.
constexpr std::string_view kNvccDebug = kWindows ? "true:-Xcompiler=/Z7" : "true:-g";

// clang-format off
// The columns of spellings are: nvcc, host, msvc, nvrtc, opencl.
constexpr std::array<OptionSpec, kOptionCount> kTable = {{
  {Option::kStd, "std", Shape::kNumber, "11 14 17 20 23", "17",
   {"*:-std=c++{}", "*:-std=c++{}", "11:/std:c++14 23:/std:c++latest *:/std:c++{}", "*:-std=c++{}", ""}},
  {Option::kCStd, "c_std", Shape::kNumber, "99 11 17 23", "",
   {"", "23:-std=c2x *:-std=c{}", "99:/std:c11 23:/std:clatest *:/std:c{}", "", ""}},
  {Option::kOpenclStd, "opencl_std", Shape::kText, "1.1 1.2 2.0 3.0", "",
   {"", "", "", "", "*:-cl-std=CL{}"}},
  {Option::kOptimize, "optimize", Shape::kNumber, "0 1 2 3", "2",
   {"*:-O{}", "*:-O{}", "0:/Od 1:/O1 *:/O2", "", "0:-cl-opt-disable"}},
  {Option::kDebug, "debug", Shape::kBool, "", "",
   {kNvccDebug, "true:-g", "true:/Z7", "", ""}},
  {Option::kDeviceDebug, "device_debug", Shape::kBool, "", "",
   {"true:-G", "", "", "true:-G", "true:-g"}},
  {Option::kLineInfo, "line_info", Shape::kBool, "", "",
   {"true:-lineinfo", "", "", "true:-lineinfo", ""}},
  {Option::kMaxRegisters, "max_registers", Shape::kNumber, "", "",
   {"*:-maxrregcount={}", "", "", "*:-maxrregcount={}", ""}},
  {Option::kRdc, "rdc", Shape::kBool, "", "",
   {"true:-rdc=true", "", "", "true:-rdc=true", ""}},
  {Option::kCudart, "cudart", Shape::kText, "static shared none", "static",
   {"shared:-cudart=shared none:-cudart=none", "", "", "", ""}},
  {Option::kFastMath, "fast_math", Shape::kBool, "", "",
   {"true:--use_fast_math", "", "", "true:--use_fast_math", "true:-cl-fast-relaxed-math"}},
  {Option::kFmad, "fmad", Shape::kBool, "", "",
   {"*:--fmad={}", "", "", "*:--fmad={}", "true:-cl-mad-enable"}},
  {Option::kFtz, "ftz", Shape::kBool, "", "",
   {"*:--ftz={}", "", "", "*:--ftz={}", "true:-cl-denorms-are-zero"}},
  {Option::kPrecDiv, "prec_div", Shape::kBool, "", "",
   {"*:--prec-div={}", "", "", "*:--prec-div={}", kRoundedMath}},
  {Option::kPrecSqrt, "prec_sqrt", Shape::kBool, "", "",
   {"*:--prec-sqrt={}", "", "", "*:--prec-sqrt={}", kRoundedMath}},
  {Option::kLto, "lto", Shape::kBool, "", "",
   {"", "true:-flto", "true:/GL", "", ""}},
  {Option::kDeviceLto, "device_lto", Shape::kBool, "", "",
   {"true:-rdc=true", "", "", "", ""}},
  {Option::kArch, "arch", Shape::kArch},
  {Option::kIncludeDirs, "include_dirs", Shape::kList},
  {Option::kLibDirs, "lib_dirs", Shape::kList},
  {Option::kLibs, "libs", Shape::kList},
  {Option::kNvcc, "nvcc", Shape::kList},
  {Option::kHost, "host", Shape::kList},
  {Option::kNvrtc, "nvrtc", Shape::kList},
  {Option::kOpencl, "opencl", Shape::kList},
  {Option::kLink, "link", Shape::kList},
  {Option::kLinkPrivate, "link_private", Shape::kList},
  {Option::kDeviceLink, "device_link", Shape::kList},
  {Option::kCxx, "cxx", Shape::kText},
  {Option::kCc, "cc", Shape::kText},
  {Option::kCudaHost, "cuda_host", Shape::kText},
  {Option::kLanguage, "language", Shape::kText, "cuda c++ c"},
}};
// clang-format on

}  // namespace

const std::array<OptionSpec, kOptionCount>& optionTable() { return kTable; }

const OptionSpec& specOf(Option option) { return kTable[static_cast<size_t>(option)]; }

bool reaches(Option option, Backend backend) {
  switch (option) {
    case Option::kIncludeDirs: return true;
    case Option::kArch: return isCudaCompiler(backend);
    case Option::kHost: return !isJit(backend);
    case Option::kNvcc:
    case Option::kNvrtc:
    case Option::kOpencl: return specOf(option).key == backendName(backend);
    default: return !specOf(option).spellings[static_cast<size_t>(backend)].empty();
  }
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
