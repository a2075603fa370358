// hipcc, for AMD's GPUs. It compiles and links device code; the host compiler does the final link.
#include <charconv>

#include "clang/offload_driver.h"
#include "code_objects.h"
#include "hipcc_quoting.h"
#include "kflags/support/files.h"
#include "kflags/toolchain/argument_meaning.h"
#include "named_compiler.h"

namespace kflags {
namespace {

NamedCompiler namedHipcc() {
  // For CMake, the variable names clang.
  if (NamedCompiler named = compilerInVariable("HIPCXX"); !named.name.empty() && !named.isClang())
    return named;
  for (const char* variable : {"HIP_PATH", "ROCM_PATH"}) {
    const std::string root = environmentVariable(variable).value_or("");
    if (const auto path = root.empty() ? std::nullopt : findProgram(joinPath(root, "bin/hipcc")))
      return {*path, variable};
  }
  const std::optional<std::string> usual = findProgram("/opt/rocm/bin/hipcc");
  return {usual && !findProgram("hipcc") ? *usual : "hipcc", "HIPCXX", true};
}

// The last member of an ar archive, if that holds HIP's device code. Each member follows a header
// of 60 bytes that has its size.
std::optional<std::string> lastMember(std::string_view archive) {
  constexpr std::string_view kStart = "!<arch>\n";
  constexpr size_t kHeaderSize = 60;
  std::string_view member;
  for (size_t at = kStart.size(); at + kHeaderSize <= archive.size();) {
    size_t size = 0;
    std::from_chars(&archive[at + 48], &archive[at + 58], size);
    member = archive.substr(at + kHeaderSize, size);
    at += kHeaderSize + size + size % 2;
  }
  if (!archive.starts_with(kStart) || !has(member, "__hip_fatbin")) return std::nullopt;
  return std::string(member);
}

// Relocatable device code is compiled in the link, which needs the options that decide how.
bool decidesDeviceCode(const Argument& argument) {
  return argument.carriers.empty() &&
         (ownerOf(argument) == Option::kHipArch ||
          isOneOf(argument.name, "-O -mllvm --rocm-path= --hip-path=") ||
          argument.shown().starts_with("-mcode-object-version"));
}

class HipDriver : public OffloadDriver {
 public:
  [[nodiscard]] Backend backend() const override { return Backend::kHip; }

  [[nodiscard]] Strings compiler(const Options& /*options*/, const Site& /*site*/,
                                 const std::optional<std::string>& /*nvcc*/) const override {
    const std::string platform = environmentVariable("HIP_PLATFORM").value_or("");
    if (platform == "nvidia" || platform == "nvcc") {
      throw Error(strf("HIP_PLATFORM is {}, but gpu_compiler hip builds for AMD's GPUs", platform),
                  "unset it, or use gpu_compiler nvcc");
    }
    return namedHipcc().command();
  }

  // Without this, hipcc chooses nvcc if it finds nvcc and no clang++.
  [[nodiscard]] Strings variables() const override { return {"HIP_PLATFORM=amd"}; }

  [[nodiscard]] Strings buildOptions(const CompileProfile& profile) const override {
    Strings args;
    if (profile.positionIndependent) args.emplace_back("-fPIC");
    return args;
  }

  [[nodiscard]] Strings editorOptions(const Toolkit& toolkit) const override {
    return {"-x", "hip", "--cuda-host-only", "-nogpulib",
            strf("--rocm-path={}", parentOf(toolkit.programFolder))};
  }

  [[nodiscard]] bool makes(Product product) const override {
    return product != Product::kPtx && product != Product::kOptixIr;
  }

  [[nodiscard]] Strings arguments(const CompileJob& job) const override {
    hipccWord(job.source);
    hipccWord(job.output);
    return OffloadDriver::arguments(job);
  }

  [[nodiscard]] bool namesEachObject() const override { return true; }  // From clang 18.

  // A relocatable object has no machine code yet.
  [[nodiscard]] bool keepsFigures(const CompileCommand& command) const override {
    return !command.reportsFigures && !command.isRelocatable();
  }

  [[nodiscard]] std::string unprintedFigures(const CompileCommand& /*command*/,
                                             const std::string& output) const override {
    return codeObjectFigures(tryReadFile(output).value_or(""));
  }

  // hipcc cannot write the linked device code alone. It writes an archive of the inputs, whose last
  // member is the device code.
  [[nodiscard]] LinkCommand deviceLink(
      const LinkJob& job, const std::string& inputFolder,
      const std::vector<const CompileCommand*>& compiles) const override {
    const CompilerFacts& facts = compiles[0]->facts;
    const std::string tools(parentOf(realPath(facts.driver)));
    hipccWord(inputFolder + "/");
    LinkCommand command{compiler(job.options, job.site, {})};
    Strings& args = command.args;
    extend(args,
           {"-fgpu-rdc", "--hip-link", "--emit-static-lib", "-Qunused-arguments", "-B" + tools});
    std::vector<Strings> agreed;
    for (const CompileCommand* compile : compiles) {
      for (const Argument& argument : compile->parsed.arguments) {
        if (decidesDeviceCode(argument)) addOnce(agreed, argument.words);
      }
    }
    for (const Strings& words : agreed) extend(args, words);
    extend(args, job.inputs);
    args.push_back("--output=" + joinPath(job.folder, job.name));
    command.environment = compileEnvironment(Language::kCuda);
    command.variables = variables();
    command.facts = {facts.programs, facts.description};
    command.unpack = lastMember;
    return command;
  }

  // All relocatable objects refer to the device code by one symbol.
  [[nodiscard]] bool linksOnce() const override { return true; }

  [[nodiscard]] Strings runtime(const LinkJob& job) const override {
    Strings args = {"-lamdhip64", "-lpthread", "-ldl"};
    // The object of the device link does not say that it needs no executable stack.
    if (job.deviceLinked) args.emplace_back("-Wl,-z,noexecstack");
    return args;
  }

 private:
  [[nodiscard]] std::string languageName() const override { return "hip"; }

  [[nodiscard]] Strings productOptions(const CompileJob& job) const override {
    Strings args = {"-c"};
    if (job.product == Product::kObject) return args;
    extend(args, {"--cuda-device-only", job.product == Product::kCubin ? "--no-gpu-bundle-output"
                                                                       : "--gpu-bundle-output"});
    // Relocatable code would stay bitcode, which has no figures.
    if (job.isRelocatable) extend(args, {"-Xclang", "-emit-obj"});
    return args;
  }
};

}  // namespace

// A distribution's package puts libamdhip64 where every linker searches, so needs no library
// folder.
Toolkit findHipToolkit() {
  Toolkit toolkit;
  toolkit.backend = Backend::kHip;
  toolkit.compiler = namedHipcc().path();
  toolkit.programFolder = parentOf(realPath(toolkit.compiler));
  toolkit.programs = {toolkit.compiler};
  const std::string root(parentOf(toolkit.programFolder));
  if (statusOf(root + "/include/hip").isFolder()) toolkit.includeFolders = {root + "/include"};
  if (statusOf(root + "/lib/libamdhip64.so").isFile()) toolkit.libraryFolders = {root + "/lib"};
  return toolkit;
}

const GpuDriver& hipDriver() {
  static const HipDriver kDriver;
  return kDriver;
}

}  // namespace kflags
