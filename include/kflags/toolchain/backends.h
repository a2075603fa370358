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
  Tool tool;                     // Whose table of options it has.
  bool isJit;                    // It compiles while a program runs.
  std::string_view optionsFile;  // Among the generated files. Empty if it has none.
  std::string_view detection;    // A condition for #if that tells it from the others.
  const Dialect& (*dialect)();
  const GpuDriver& (*driver)() = nullptr;  // If it compiles `.cu` files ahead of time.
  std::string_view gpuCompiler = {};       // The value of `gpu_compiler` under which it does.

  // Each is empty where there is no such thing. An architecture's number follows its prefix.
  std::string_view devicePassMacro = {};
  std::string_view machineArchPrefix = {};
  std::string_view virtualArchPrefix = {};
  // The starts of the macros' names that its own headers read, beyond those of `early` switches.
  std::string_view earlyPrefix = {};
};

const BackendFacts& factsOf(Backend backend);
inline std::string_view backendName(Backend backend) { return factsOf(backend).name; }
inline bool isJit(Backend backend) { return factsOf(backend).isJit; }
inline bool isGpuCompiler(Backend backend) { return !factsOf(backend).devicePassMacro.empty(); }
// Whether the `nvrtc` of a `jit` list means this one.
inline bool standsForNvrtc(Backend backend) { return isJit(backend) && isGpuCompiler(backend); }

Strings backendNames();
Backend findBackend(std::string_view name);  // Throws an Error if there is none.

}  // namespace kflags
