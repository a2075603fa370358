// Compiles the probe with clang's CUDA, hipcc or hiprtc, and reads the device's values from ELF.
#include "offload_check.h"

#include "failures.h"
#include "kflags/toolchain/gpu_driver.h"

namespace kflags {
namespace {

class OffloadCheck {
 public:
  // Throws if the compiler or its toolkit is missing.
  explicit OffloadCheck(const ProbeSetting& setting)
      : setting_(setting),
        backend_(gpuBackend(setting.options)),
        driver_(gpuDriver(backend_)),
        compilerCommand_(driver_.compiler(setting.options, setting.site, setting.nvcc)),
        toolkit_(toolkitFor(backend_, setting.nvcc)),
        probe_(setting.definitions, backend_) {
    extend(compilerCommand_, driver_.toolkitOptions(toolkit_));
    writeFile(source_, probe_.cxxSource());
  }

  void run(Verification::Result& host, Verification::Result& device) const {
    host.compiler = device.compiler = compilerCommand_[0];
    if (const ProcessResult program = runProgram(); program.ok()) {
      probe_.readOutput(program.output, host.readings);
    } else {
      explain(program, host);
      return copyHostResult(host, device);
    }
    const Option key = archOptionOf(backend_);
    const std::vector<OptionItem>& all = setting_.options[key];
    for (size_t i = 0; i < std::max<size_t>(1, all.size()); ++i) {
      Options options = setting_.options;
      if (!all.empty()) options[key] = {all[i]};
      const ProcessResult image = compile(options, Product::kCubin);
      if (!image.ok()) return explain(image, device);
      probe_.readElf(readFile(output_), device.readings);
    }
  }

 private:
  [[nodiscard]] ProcessResult runInFolder(const Strings& args) const {
    Command command{args, setting_.folder, temporariesIn(setting_.scratch)};
    extend(command.environment, driver_.variables());
    return runProcess(command);
  }

  // Relocatable code holds the same values, but only a further link would make them readable.
  [[nodiscard]] ProcessResult compile(const Options& options, Product product) const {
    Strings args = compilerCommand_;
    extend(args,
           flagsWithHeader(setting_.definitions, backend_,
                           {options, setting_.site, Language::kCuda, product}, setting_.scratch));
    extend(args, {"-w", "-fno-gpu-rdc"});
    extend(args, driver_.arguments({Language::kCuda, product, source_, output_}));
    return runInFolder(args);
  }

  [[nodiscard]] ProcessResult runProgram() const {
    ProcessResult process = compile(setting_.options, Product::kObject);
    Options link;
    for (const Option option : {Option::kGpuCompiler, Option::kCxx, Option::kCudaHost})
      link[option] = setting_.options[option];
    link[Option::kLink] = setting_.options[Option::kHost];  // Some host options need a library.
    const LinkJob job{Binary::kExecutable, link, setting_.site, setting_.scratch, "probe",
                      {output_},           {},   {&toolkit_}};
    if (process.ok()) process = runInFolder(gccDriver().link(job).args);
    if (!process.ok()) return process;
    return runProcess(withStreamsApart({{joinPath(job.folder, job.name)}, job.folder}));
  }

  // A clang that is too old for the toolkit, or lacks the back end, cannot compile even an empty
  // source. Such a compiler counts as unavailable rather than as a mismatch.
  void explain(const ProcessResult& failure, Verification::Result& result) const {
    const std::string messages = failure.output + failure.errors;
    Strings bare = compilerCommand_;
    extend(bare, dialectOf(backend_).options({Options(), setting_.site, Language::kCuda}));
    extend(bare, driver_.arguments({Language::kCuda, Product::kObject, kNullDevice, output_}));
    if (!runInFolder(bare).ok())
      return markUnavailable(result, "it cannot compile an empty source");
    Strings outside;
    Problems().attempt([&] {
      outside = driver_
                    .probe({compilerCommand_, setting_.folder, driver_.variables()},
                           Language::kCuda, gccDriver())
                    .macros;
    });
    explainFailure(*setting_.definitions.variant.manifest, probe_, messages, outside, result);
  }

  const ProbeSetting& setting_;
  Backend backend_;
  const GpuDriver& driver_;
  Strings compilerCommand_;
  Toolkit toolkit_;
  Readback probe_;
  std::string source_ = joinPath(setting_.scratch, "probe.cu");
  std::string output_ = joinPath(setting_.scratch, "offload.o");
};

}  // namespace

void checkOffload(const ProbeSetting& setting, Verification::Result& host,
                  Verification::Result& device) {
  std::optional<OffloadCheck> check;
  try {
    check.emplace(setting);
  } catch (const Error& failure) {
    markUnavailable(host, failure.what());
    return copyHostResult(host, device);
  }
  check->run(host, device);
}

void checkHiprtc(const ProbeSetting& setting, Verification::Result& result,
                 std::vector<Diagnostic>& warnings) {
  Strings folders;
  Problems().attempt([&] { folders = toolkitFor(Backend::kHip, {}).runtimeFolders(); });
  const std::optional<Hiprtc> hiprtc = Hiprtc::load(folders);
  if (!hiprtc) return markUnavailable(result, "cannot load libhiprtc");
  result.compiler = hiprtc->description();
  const Definitions& definitions = setting.definitions;
  const CompileSettings settings{setting.options, setting.site, Language::kCuda};
  const Readback probe(definitions, Backend::kHiprtc);
  JitResult compiled = hiprtc->compile(
      {probe.cxxSource(), selfContainedFlags(definitions, Backend::kHiprtc, settings)});
  if (!compiled.ok && has(compiled.log, "<command line>")) {
    compiled =
        hiprtc->compile({jitPreamble(literalPart(definitions), setting.options) + probe.cxxSource(),
                         dialectOf(Backend::kHiprtc).options(settings)});
    if (compiled.ok) {
      warnings.emplace_back(
          Location(), "a switch's -D breaks hiprtc's own header, which uses that name",
          "give hiprtc the preamble, and its options without the -D ones", Severity::kWarning);
    }
  }
  compiled.ok ? probe.readElf(compiled.output, result.readings)
              : explainFailure(*definitions.variant.manifest, probe, compiled.log, {}, result);
}

}  // namespace kflags
