// clang as the CUDA compiler. It runs the toolkit's ptxas, and nvcc links its device code.
#include "kflags/support/elf.h"
#include "kflags/support/files.h"
#include "named_compiler.h"
#include "nvcc/nvcc_quoting.h"
#include "offload_driver.h"

namespace kflags {
namespace {

std::string_view sectionOf(std::string_view object, std::string_view name) {
  const ElfFile file(object);
  const auto found = std::ranges::find(file.sections(), name, &ElfFile::Section::name);
  return found != file.sections().end() ? found->bytes : std::string_view();
}

Strings toolkitFolders(const Toolkit& toolkit) {
  Strings args = {strf("--cuda-path={}", parentOf(toolkit.programFolder))};
  for (const std::string& path : toolkit.includeFolders)
    extend(args, gccDriver().toolkitFolder(path));
  return args;
}

class ClangCudaDriver : public OffloadDriver {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::kClangCuda; }

  [[nodiscard]] Strings compiler(const Options& options, const Site& site,
                                 const std::optional<std::string>& /*nvcc*/) const override {
    return namedClang(options, site).command();
  }

  [[nodiscard]] Strings buildOptions(const CompileProfile& profile) const override {
    Strings args;
    if (profile.positionIndependent) args.emplace_back("-fPIC");
    if (profile.reportsFigures) extend(args, {"-Xcuda-ptxas", "-v", "-Qunused-arguments"});
    return args;
  }

  [[nodiscard]] Strings toolkitOptions(const Toolkit& toolkit) const override {
    return toolkitFolders(toolkit);
  }

  [[nodiscard]] Strings editorOptions(const Toolkit& toolkit) const override {
    Strings args = {"-x",
                    "cuda",
                    "--cuda-host-only",
                    "-nocudalib",
                    "--no-cuda-version-check",
                    "-Wno-unknown-cuda-version"};
    extend(args, toolkitFolders(toolkit));
    return args;
  }

  [[nodiscard]] bool makes(Product product) const override { return product != Product::kOptixIr; }

  void collect(const CompileJob& job, ProcessResult& result) const override {
    OffloadDriver::collect(job, result);
    const bool isWhole = job.product == Product::kObject || job.product == Product::kFatbin;
    if (!result.ok() || job.goal != Goal::kCompile || !isWhole || !job.sourceWords.empty()) return;
    if (job.product == Product::kObject && !job.isRelocatable) return;
    const std::string object = readFile(job.output);
    if (job.product == Product::kFatbin) {
      // clang makes a fatbin only as a section of an object.
      return writeFile(job.output,
                       sectionOf(object, job.isRelocatable ? "__nv_relfatbin" : ".nv_fatbin"));
    }
    // clang 23 gives every module the same name, and no device link takes two of one name.
    const std::string_view section = sectionOf(object, "__nv_module_id");
    const std::string_view name = section.substr(0, section.find('\0'));
    const std::string own = "__nv_" + idOf(job);
    if (name.size() == own.size()) writeFile(job.output, replaceAll(object, name, own));
  }

  [[nodiscard]] std::string advice(std::string_view messages) const override {
    return has(messages, "__clang_cuda_runtime_wrapper.h") && has(messages, "file not found")
               ? "kflags: note: this clang may be older than the CUDA toolkit; name a newer one "
                 "with CUDACXX\n"
               : "";
  }

  [[nodiscard]] bool keepsFigures(const CompileCommand& command) const override {
    return runsQuietPtxas(command);
  }

  [[nodiscard]] std::string unprintedFigures(const CompileCommand& command,
                                             const std::string& output) const override {
    return nvccDriver().unprintedFigures(command, output);
  }

  // nvcc may refuse this clang as its host compiler, and needs one only for a stub.
  [[nodiscard]] LinkCommand deviceLink(
      const LinkJob& job, const std::string& inputFolder,
      const std::vector<const CompileCommand*>& compiles) const override {
    const Toolkit& toolkit = *compiles[0]->toolkit;
    return nvccDeviceLink({toolkit.compiler, "-ccbin", nvccPath(hostCompilerOf(toolkit, ""))}, job,
                          inputFolder, compiles);
  }

  [[nodiscard]] Strings runtime(const LinkJob& job) const override { return cudaRuntime(job); }

 private:
  [[nodiscard]] std::string languageName() const override { return "cuda"; }

  [[nodiscard]] Strings productOptions(const CompileJob& job) const override {
    if (job.product == Product::kPtx) return {"--cuda-device-only", "-S"};
    Strings args = {"-c"};
    if (job.product == Product::kCubin) args.emplace_back("--cuda-device-only");
    // Objects of the new offload driver need a linker of clang's that few packages have.
    if (job.isRelocatable && job.sourceWords.empty()) args.emplace_back("--no-offload-new-driver");
    if (job.keepsFigures) extend(args, {"-Xcuda-ptxas", "-v"});
    return args;
  }
};

}  // namespace

const GpuDriver& clangCudaDriver() {
  static const ClangCudaDriver kDriver;
  return kDriver;
}

}  // namespace kflags
