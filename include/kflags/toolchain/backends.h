// The compilers that kflags writes options for, and how code can tell them apart.
#pragma once

#include <array>

#include "kflags/toolchain/option_facts.h"

namespace kflags {

enum class Backend { kNvcc, kHost, kMsvc, kNvrtc, kOpencl, kClangCuda, kHip, kHiprtc };
inline constexpr std::array kBackends = {Backend::kNvcc,  Backend::kHost,   Backend::kMsvc,
                                         Backend::kNvrtc, Backend::kOpencl, Backend::kClangCuda,
                                         Backend::kHip,   Backend::kHiprtc};

class Dialect;
class GpuDriver;

struct BackendFacts {
  std::string_view name;
  Tool tool;                     // The tool whose table of options applies.
  bool isJit;                    // The compiler is a library that a program calls at run time.
  std::string_view optionsFile;  // The name of a generated file; empty if there is none.
  std::string_view detection;    // An #if condition that is true under this compiler.
  const Dialect& (*dialect)();
  const GpuDriver& (*driver)() = nullptr;  // Null unless it compiles `.cu` ahead of time.
  std::string_view gpuCompiler = {};       // The value of `gpu_compiler` that selects it.

  // Each of these is empty if the compiler has none. An architecture's name is a prefix and a
  // number, as in sm_90.
  std::string_view devicePassMacro = {};
  std::string_view machineArchPrefix = {};
  std::string_view virtualArchPrefix = {};
  // The compiler's own headers read macros with this prefix, so such switches count as `early`.
  std::string_view earlyPrefix = {};
};

const BackendFacts& factsOf(Backend backend);
inline std::string_view backendName(Backend backend) { return factsOf(backend).name; }
inline bool isJit(Backend backend) { return factsOf(backend).isJit; }
inline bool isGpuCompiler(Backend backend) { return !factsOf(backend).devicePassMacro.empty(); }
// Whether `nvrtc` in a manifest's `jit` list covers this back end: true for NVRTC and hiprtc.
inline bool standsForNvrtc(Backend backend) { return isJit(backend) && isGpuCompiler(backend); }

Strings backendNames();
Backend findBackend(std::string_view name);  // Throws an Error if there is none.

}  // namespace kflags
