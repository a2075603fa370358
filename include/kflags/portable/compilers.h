// How a header can tell compilers apart, and what their libraries do to macros.
#pragma once

#include "kflags/portable/characters.h"

namespace kflags {

// Conditions for #if.
inline constexpr std::string_view kIsNvcc = "defined(__CUDACC__) && !defined(__CUDACC_RTC__)";
// hiprtc stands for NVRTC on AMD's GPUs, and gets the same switches.
inline constexpr std::string_view kIsNvrtc = "(defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__))";
inline constexpr std::string_view kIsOpencl =
    "(defined(__OPENCL_VERSION__) || defined(__OPENCL_C_VERSION__))";
inline constexpr std::string_view kIsDevicePass =
    "defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)";
inline constexpr std::string_view kFeaturesWereRead = "defined(_FEATURES_H)";

// Whether the C library may raise the macro, as glibc's <features.h> does with _XOPEN_SOURCE.
inline bool isFeatureTestMacro(std::string_view name) {
  if (!startsWith(name, "_")) return false;
  return (startsWith(name, "_ISOC") && has(joined(name, ' '), "_SOURCE ")) ||
         has(" _XOPEN_SOURCE _XOPEN_SOURCE_EXTENDED _POSIX_SOURCE _POSIX_C_SOURCE _DEFAULT_SOURCE "
             "_ATFILE_SOURCE _LARGEFILE_SOURCE _LARGEFILE64_SOURCE _DYNAMIC_STACK_SIZE_SOURCE ",
             joined(' ', name, ' '));
}

// A -D option, before a compiler's own spelling.
struct MacroDefinition {
  std::string name;  // With its parameters, if it is function-like.
  std::string body;
};

}  // namespace kflags
