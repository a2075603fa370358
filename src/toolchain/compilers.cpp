// Finds the programs of compilers, toolkits and launchers.
#include "gpu_drivers.h"
#include "kflags/support/files.h"
#include "named_compiler.h"

namespace kflags {

std::string requiredProgram(const std::string& program, std::string_view source, Location where) {
  if (std::optional<std::string> path = findProgram(program)) return *path;
  throw Error(where, strf("cannot find the program '{}', which {} names", program, source));
}

std::optional<std::string> findNvcc(const std::string& flag) {
  if (!flag.empty()) return requiredProgram(flag, "--nvcc");
  if (const NamedCompiler named = namedNvcc(); !named.name.empty())
    return requiredProgram(named.name, named.source);
  if (const std::string root = environmentVariable("CUDA_PATH").value_or(""); !root.empty()) {
    if (std::optional<std::string> nvcc = findProgram(joinPath(root, "bin/nvcc"))) return nvcc;
  }
  return findProgram("nvcc");
}

Error missingNvcc() {
  return Error("cannot find nvcc",
               "install the CUDA toolkit, or name it with --nvcc, CUDACXX or CUDA_PATH");
}

Toolkit toolkitFor(Backend backend, const std::optional<std::string>& nvcc) {
  if (backend == Backend::kHip) return findHipToolkit();
  if (!nvcc) throw missingNvcc();
  return probeToolkit(*nvcc, "");
}

std::string findTool(const std::string& variableName, const std::string& name) {
  if (const std::string named = environmentVariable(variableName).value_or(""); !named.empty()) {
    return requiredProgram(named, variableName);
  }
  return NamedCompiler{name, variableName, true}.path();
}

std::string findHostCompiler(Language language, const Options& options, const Site& site) {
  return namedCompiler(language, options, site).path();
}

const HostDriver& hostDriver(Language language, const Options& options, const Site& site) {
  bool msvc = kWindows;
  // A variable that is not set is an error only once the compiler is needed.
  Problems().attempt([&] { msvc = namedCompiler(language, options, site).isMsvc(); });
  return msvc ? msvcDriver() : gccDriver();
}

Strings compilerCommand(Language language, const Options& options, const Site& site,
                        const std::optional<std::string>& nvcc) {
  return language == Language::kCuda ? gpuDriver(gpuBackend(options)).compiler(options, site, nvcc)
                                     : namedCompiler(language, options, site).command();
}

std::string namedLauncher(Language language, const Options& options, const Site& site) {
  const NamedCompiler named =
      language == Language::kCuda ? namedNvcc() : namedCompiler(language, options, site);
  return named.launcher.empty() ? "" : requiredProgram(named.launcher, named.source, named.where);
}

}  // namespace kflags
