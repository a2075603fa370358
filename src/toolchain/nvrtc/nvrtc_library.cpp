// Finds and loads NVRTC, and completes the options of its compiles.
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
  // NVRTC opens its builtins library by name alone, which succeeds if that is already loaded.
  for (const std::string& path :
       librariesIn(std::string(parentOf(library->path())),
                   kWindows ? "nvrtc-builtins64_" : "libnvrtc-builtins.so"))
    Library::open({path});
  return Nvrtc(*library);
}

std::string Nvrtc::description() const {
  return strf("NVRTC {}.{}", version().first, version().second);
}

std::string_view Nvrtc::refusingRedefinition() const { return "#pragma nv_diag_error 47\n"; }

Strings Nvrtc::completedOptions(const JitJob& job) const {
  Strings options = job.options;
  // A real architecture runs ptxas: that gives machine code and figures, and for PTX only takes
  // time.
  const bool real = job.product == Product::kCubin || job.reportsFigures;
  for (std::string& option : options) {
    if (option.starts_with("-arch="))
      option = real ? replaceAll(option, "compute_", "sm_") : replaceAll(option, "sm_", "compute_");
  }
  if (real && !ownedValues(parseCommand(Tool::kNvrtc, options).arguments).contains(Option::kArch))
    options.emplace_back(version().first >= 13 ? "-arch=sm_75" : "-arch=sm_52");  // As nvcc does.
  if (job.reportsFigures && !job.wantsErrors) options.emplace_back("--ptxas-options=-v");
  // NVRTC's own cache would start the GPU driver, and a hit would skip ptxas and its figures.
  if (version() >= std::pair(12, 9)) options.emplace_back("--no-cache");
  return options;
}

JitResult Nvrtc::compile(const JitJob& job) const {
  JitResult result =
      run(job, completedOptions(job), job.product == Product::kPtx ? "PTX" : "CUBIN");
  if (result.ok || !job.reportsFigures || job.wantsErrors || has(result.log, "error"))
    return result;
  JitJob again = job;
  again.wantsErrors = true;
  return {false, compile(again).log, ""};
}

}  // namespace kflags
