// NVRTC's C interface, called by name so that kflags builds without its header.
#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/jit.h"

namespace kflags {
namespace {

Strings librariesIn(const std::string& folder, std::string_view start) {
  Strings paths;
  for (const FolderEntry& entry : listFolder(folder)) {
    const bool isOther = has(entry.name, ".alt.") || entry.name.ends_with(".a");
    if (entry.name.starts_with(start) && !isOther) paths.push_back(joinPath(folder, entry.name));
  }
  return paths;
}

}  // namespace

std::optional<Nvrtc> Nvrtc::load(Strings folders, const std::optional<std::string>& nvcc) {
  // Without a host compiler, nvcc does not say where the toolkit is.
  for (const std::string& root : {nvcc ? std::string(parentOf(parentOf(realPath(*nvcc)))) : "",
                                  environmentVariable("CUDA_PATH").value_or("")}) {
    for (const std::string_view part :
         split(kWindows ? "bin bin/x64 bin/x86_64" : "lib64 lib", ' ')) {
      if (!root.empty()) addOnce(folders, absolutePath(joinPath(root, part)));
    }
  }
  Strings candidates;
  for (const std::string& folder : folders)
    extend(candidates, librariesIn(folder, kWindows ? "nvrtc64_" : "libnvrtc.so"));
  extend(candidates,
         kWindows ? Strings{"nvrtc64_130_0.dll", "nvrtc64_120_0.dll", "nvrtc64_112_0.dll"}
                  : Strings{"libnvrtc.so", "libnvrtc.so.13", "libnvrtc.so.12", "libnvrtc.so.11.2"});
  const std::optional<Library> library = Library::open(candidates);
  if (!library) return std::nullopt;
  // NVRTC asks for this one by its name alone, which finds it if it is loaded already.
  for (const std::string& path :
       librariesIn(std::string(parentOf(library->path())),
                   kWindows ? "nvrtc-builtins64_" : "libnvrtc-builtins.so"))
    Library::open({path});
  return Nvrtc(*library);
}

std::pair<int, int> Nvrtc::version() const {
  std::pair<int, int> numbers;
  library_.call("nvrtcVersion", &numbers.first, &numbers.second);
  return numbers;
}

std::string Nvrtc::description() const {
  return strf("NVRTC {}.{}", version().first, version().second);
}

CompilerFacts Nvrtc::facts() const { return {{library_.path()}, description(), {}, {}, ""}; }

Strings Nvrtc::completedOptions(const NvrtcJob& job) const {
  Strings options = job.options;
  // A real architecture runs ptxas: that gives machine code and figures, and for PTX only takes
  // time.
  const bool real = job.product == Product::kCubin || job.reportsFigures;
  for (std::string& option : options) {
    if (option.starts_with("-arch="))
      option = real ? replaceAll(option, "compute_", "sm_") : replaceAll(option, "sm_", "compute_");
  }
  if (real && !ownedValues(parseCommand(Tool::kNvrtc, options).arguments).contains(Option::kArch))
    options.emplace_back(version().first >= 13 ? "-arch=sm_75" : "-arch=sm_52");  // As nvcc.
  if (job.reportsFigures && !job.wantsErrors) options.emplace_back("--ptxas-options=-v");
  // Its own cache would start the GPU driver, and skip ptxas with its figures.
  if (version() >= std::pair(12, 9)) options.emplace_back("--no-cache");
  return options;
}

JitResult Nvrtc::compile(const NvrtcJob& job) const {
  void* program = nullptr;
  void* const none = nullptr;
  const std::string path = encoded(job.path, Encoding::kSystem);
  if (library_.call("nvrtcCreateProgram", &program, job.source.c_str(), path.c_str(), 0, none,
                    none) != 0) {
    return {false, "NVRTC cannot create a program", ""};
  }
  const auto fetch = [&](const std::string& function, bool isText) {
    size_t size = 0;
    library_.call((function + "Size").c_str(), program, &size);
    std::string bytes(size, '\0');
    if (size > 0) library_.call(function.c_str(), program, bytes.data());
    return isText ? bytes.substr(0, bytes.find('\0')) : bytes;
  };
  Strings options = completedOptions(job);
  std::vector<const char*> pointers;
  for (std::string& option : options) {
    option = encoded(option, Encoding::kSystem);
    pointers.push_back(option.c_str());
  }
  JitResult result;
  result.ok = library_.call("nvrtcCompileProgram", program, static_cast<int>(pointers.size()),
                            pointers.data()) == 0;
  result.log = fetch("nvrtcGetProgramLog", true);
  const bool ptx = job.product == Product::kPtx;
  if (result.ok) result.output = fetch(ptx ? "nvrtcGetPTX" : "nvrtcGetCUBIN", ptx);
  library_.call("nvrtcDestroyProgram", &program);
  if (result.ok || !job.reportsFigures || job.wantsErrors || has(result.log, "error"))
    return result;
  NvrtcJob again = job;
  again.wantsErrors = true;
  return {false, compile(again).log, ""};
}

}  // namespace kflags
