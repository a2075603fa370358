// Builds the probe of readback.h with each compiler, and collects the values that each one saw.
#include "kflags/verify/verify.h"

#include "failures.h"
#include "kflags/project/write_generated.h"
#include "kflags/support/parallel.h"
#include "kflags/toolchain/driver.h"
#include "kflags/toolchain/jit.h"
#include "offload_check.h"
#include "predefined.h"
#include "readback.h"

namespace kflags {
namespace {

using Result = Verification::Result;
using State = Verification::Reading::State;
using Status = Verification::Status;

class Verifier {
 public:
  Verifier(const Project& project, const Variant& variant, const VerifyRequest& request)
      : project_(project),
        definitions_(variant),
        scoped_(project, variant, request.scope),
        nvcc_(findNvcc(request.nvcc)),
        request_(request) {
    // nvcc gets its options as arguments here, so an options file that nvcc.exe could not read is
    // no error.
    generateFiles(scratch_.path(), generatedTexts(definitions_, scoped_.settings(), scratch_.path(),
                                                  std::array{Backend::kNvrtc, Backend::kOpencl}));
  }

  void run(Verification& verification) {
    for (const Backend backend : chosenBackends()) {
      std::vector<Result> results;
      for (const std::string& name : verifiedNames(backend))
        results.push_back({name, Readback::Readings(definitions_.switches.size())});
      check(backend, results.front(), results.back(), verification.warnings);
      extend(verification.backends, std::move(results));
    }
    for (Result& result : verification.backends) {
      const auto isBad = [](const Verification::Reading& one) {
        return one.state == State::kWrong || one.state == State::kNotRead;
      };
      if (std::any_of(result.readings.begin(), result.readings.end(), isBad))
        result.status = Status::kMismatch;
    }
    if (verification.backends[0].status != Status::kUnavailable)
      extend(verification.warnings, predefinedDifferences(project_, definitions_.variant, nvcc_));
  }

 private:
  [[nodiscard]] std::vector<Backend> chosenBackends() const {
    std::vector<Backend> backends = {Backend::kHost};
    for (const Backend backend : kBackends) {
      if (backend != Backend::kMsvc &&
          (contains(backendsOf(scoped_.options), backend) || contains(request_.required, backend)))
        addOnce(backends, backend);
    }
    return backends;
  }

  void check(Backend backend, Result& host, Result& device, std::vector<Diagnostic>& warnings) {
    const ProbeSetting setting{definitions_,    optionsFor(backend), scoped_.site,
                               scratch_.path(), project_.folder,     nvcc_};
    switch (backend) {
      case Backend::kHost: return checkHost(host);
      case Backend::kNvcc: return checkNvcc(setting.options, host, device);
      case Backend::kNvrtc: return checkNvrtc(device);
      case Backend::kOpencl: return checkOpencl(device);
      case Backend::kHiprtc: return checkHiprtc(setting, device, warnings);
      default: return checkOffload(setting, host, device);
    }
  }

  // The options as if the manifest had chosen `backend`. A host compiler that was chosen for
  // another GPU compiler may not suit nvcc, so nvcc then gets its default.
  [[nodiscard]] Options optionsFor(Backend backend) const {
    Options options = scoped_.options;
    if (backend == Backend::kNvcc && gpuBackend(options) != backend) {
      options.reset(Option::kCudaHost);
      options.reset(Option::kCxx);
    }
    options[Option::kGpuCompiler] = {{std::string(factsOf(backend).gpuCompiler), {}}};
    return options;
  }

  bool findHost(Language language, const Options& options, Result& result,
                std::string& path) const {
    try {
      path = findHostCompiler(language, options, scoped_.site);
      return true;
    } catch (const Error& failure) {
      markUnavailable(result, failure.what());
      return false;
    }
  }

  // Builds and runs the probe as a program. Returns false, with the cause in `result`, on failure.
  bool runProgram(Language language, const Options& options, const Readback& probe,
                  Result& result) const {
    const bool cuda = language == Language::kCuda;
    const HostDriver& host = hostDriver(language, options, scoped_.site);
    const Strings start = compilerCommand(language, options, scoped_.site, nvcc_);
    const std::string source = scratch_ / (cuda ? "probe.cu" : "probe.cpp");
    const std::string program = scratch_ / host.binaryName(Binary::kExecutable, "probe");
    writeFile(source, probe.cxxSource());
    Strings command = start;
    extend(command, flagsWithHeader(definitions_, cuda ? Backend::kNvcc : host.backend(),
                                    {options, scoped_.site, language}, scratch_.path()));
    extend(command, cuda ? Strings{"-w", source, "-o", program, "--keep", "--keep-dir",
                                   scratch_.path(), "-cudart=static"}
                         : host.quickProgram(source, program));
    ProcessResult process = runProcess({command, project_.folder, temporariesIn(scratch_.path())});
    if (process.ok()) process = runProcess(withStreamsApart({{program}, scratch_.path()}));
    if (process.ok()) {
      probe.readOutput(process.output, result.readings);
      return true;
    }
    Strings outside;
    Problems().attempt([&] { outside = host.probe({start, project_.folder}, language).macros; });
    explainFailure(*project_.manifest, probe, process.output + process.errors, outside, result);
    return false;
  }

  void checkHost(Result& result) const {
    if (findHost(Language::kCxx, scoped_.options, result, result.compiler))
      runProgram(Language::kCxx, scoped_.options, Readback(definitions_, Backend::kHost), result);
  }

  void checkNvcc(const Options& options, Result& host, Result& device) {
    std::string hostCompiler;
    if (!nvcc_) markUnavailable(host, missingNvcc().what());
    if (!nvcc_ || !findHost(Language::kCuda, options, host, hostCompiler))
      return copyHostResult(host, device);
    host.compiler = device.compiler = *nvcc_;
    const Toolkit toolkit = probeToolkit(*nvcc_, hostCompiler);
    checkArchitectures(options, toolkit);
    libraryFolders_ = toolkit.runtimeFolders();
    const Readback probe(definitions_, Backend::kNvcc);
    if (!runProgram(Language::kCuda, options, probe, host)) return copyHostResult(host, device);
    size_t passes = 0;  // One for each architecture.
    for (const FolderEntry& entry : listFolder(scratch_.path())) {
      if (!entry.name.ends_with(".ptx")) continue;
      probe.readPtx(readFile(scratch_ / entry.name), device.readings);
      ++passes;
    }
    if (passes == 0) markUnavailable(device, "with these options, nvcc makes no PTX to read");
  }

  void checkNvrtc(Result& result) const {
    const std::optional<Nvrtc> nvrtc = Nvrtc::load(libraryFolders_, nvcc_);
    if (!nvrtc) return markUnavailable(result, "cannot load libnvrtc");
    result.compiler = nvrtc->description();
    const Readback probe(definitions_, Backend::kNvrtc);
    const JitResult compiled =
        nvrtc->compile({probe.cxxSource(), selfContainedFlags(definitions_, Backend::kNvrtc,
                                                              {scoped_.options, scoped_.site})});
    compiled.ok ? probe.readPtx(compiled.output, result.readings)
                : explainFailure(*project_.manifest, probe, compiled.log, {}, result);
  }

  void checkOpencl(Result& result) const {
    for (const Switch& spec : project_.manifest->switches) {
      if (const auto clash = openclKeywordClash(spec))
        return markUnavailable(result, clash->message);
    }
    const Readback probe(definitions_, Backend::kOpencl);
    const std::string options = join(
        selfContainedFlags(definitions_, Backend::kOpencl, {scoped_.options, scoped_.site}), " ");
    const auto runs = std::make_shared<std::vector<std::pair<std::string, JitResult>>>();
    const auto runAll = [runs, options, source = probe.openclSource(),
                         size = probe.openclBufferSize()] {
      for (const OpenclDevice& device : OpenclDevice::all())
        runs->emplace_back(device.description(), device.run(source, options, size));
    };
    if (!finishesWithin(request_.openclSeconds, runAll)) {
      throw Error(strf("OpenCL has not built and run the probe after {} s", request_.openclSeconds),
                  "its driver may be hung; allow more time with --timeout");
    }
    for (const auto& [device, ran] : *runs) {
      append(result.compiler, result.compiler.empty() ? "" : ", ", device);
      ran.ok ? probe.readBuffer(ran.output, result.readings)
             : explainFailure(*project_.manifest, probe, ran.log, {}, result);
    }
    if (result.compiler.empty()) markUnavailable(result, "there is no OpenCL device");
  }

  const Project& project_;
  Definitions definitions_;
  ScopedOptions scoped_;
  std::optional<std::string> nvcc_;
  const VerifyRequest& request_;
  TempFolder scratch_{scratchParent()};
  Strings libraryFolders_;
};

}  // namespace

Strings verifiedNames(Backend backend) {
  const std::string name(backendName(backend));
  if (backend == Backend::kMsvc) return {};  // It is the host compiler, where it is one.
  return factsOf(backend).driver != nullptr ? Strings{name + "-host", name + "-device"}
                                            : Strings{name};
}

Verification verify(const Project& project, const Variant& variant, const VerifyRequest& request) {
  Verification verification{variant};
  Verifier(project, variant, request).run(verification);
  return verification;
}

}  // namespace kflags
