// Runs the probe through each compiler.
#include "kflags/verify/verify.h"

#include "kflags/support/parallel.h"
#include "kflags/toolchain/driver.h"
#include "kflags/toolchain/jit.h"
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
        openclSeconds_(request.openclSeconds) {
    // The compilers get arguments, so it does not matter if nvcc.exe could not read its file.
    generateFiles(definitions_, scoped_.settings(), scratch_.path(),
                  std::array{Backend::kNvrtc, Backend::kOpencl});
  }

  void run(Verification& verification) {
    auto& [host, nvccHost, nvccDevice, nvrtc, opencl] = verification.backends;
    for (Result& result : verification.backends)
      result.readings.resize(definitions_.switches.size());
    checkHost(host);
    checkNvcc(nvccHost, nvccDevice);
    checkNvrtc(nvrtc);
    checkOpencl(opencl);
    for (Result& result : verification.backends) {
      const auto isBad = [](const Verification::Reading& one) {
        return one.state == State::kWrong || one.state == State::kNotRead;
      };
      if (std::any_of(result.readings.begin(), result.readings.end(), isBad))
        result.status = Status::kMismatch;
    }
    if (host.status != Status::kUnavailable && nvcc_)
      verification.warnings = predefinedDifferences(project_, definitions_.variant, *nvcc_);
  }

 private:
  static void unavailable(Result& result, std::string why) {
    result.status = Status::kUnavailable;
    result.detail = std::move(why);
  }

  bool findHost(Language language, Result& result, std::string& path) const {
    try {
      path = findHostCompiler(language, scoped_.options, scoped_.site);
      return true;
    } catch (const Error& failure) {
      unavailable(result, failure.what());
      return false;
    }
  }

  // The header refuses a definition from outside, and names the macro in its #error. The compiler's
  // own command line then tells what a wrapper or a variable set it to.
  void explainFailure(const Readback& probe, const std::string& messages, const Strings& outside,
                      Result& result) const {
    const Manifest& manifest = *project_.manifest;
    result.status = Status::kMismatch;
    result.detail = messages.substr(0, 2000);
    for (const auto& [macro, index] : manifest.macroIndex) {
      if (!has(messages, strf("\"kflags: {} is", macro))) continue;
      result.readings[index] = {State::kWrong, macro + " defined outside"};
      result.detail = "a wrapper or an environment variable defines a switch";
      for (const std::string& definition : outside) {
        if (definition.substr(0, definition.find('=')) == macro)
          result.readings[index].seen = has(definition, "=") ? definition : macro + "=1";
      }
    }
    probe.markUnread(result.readings);
  }

  // Builds and runs the probe as a program. False if that fails.
  bool runProgram(Language language, const Readback& probe, Result& result) const {
    const bool cuda = language == Language::kCuda;
    const HostDriver& host = hostDriver(language, scoped_.options, scoped_.site);
    const Strings start = compilerCommand(language, scoped_.options, scoped_.site, nvcc_);
    const std::string source = scratch_ / (cuda ? "probe.cu" : "probe.cpp");
    const std::string program = scratch_ / host.binaryName(Binary::kExecutable, "probe");
    writeFile(source, probe.cxxSource());
    Strings command = start;
    extend(command, flagsWithHeader(definitions_, cuda ? Backend::kNvcc : host.backend(),
                                    {scoped_.options, scoped_.site, language}, scratch_.path()));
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
    explainFailure(probe, process.output + process.errors, outside, result);
    return false;
  }

  void checkHost(Result& result) const {
    if (findHost(Language::kCxx, result, result.compiler))
      runProgram(Language::kCxx, Readback(definitions_, Backend::kHost), result);
  }

  void checkNvcc(Result& host, Result& device) {
    std::string hostCompiler;
    if (!nvcc_) unavailable(host, missingNvcc().what());
    if (!nvcc_ || !findHost(Language::kCuda, host, hostCompiler)) {
      device = host;
      return;
    }
    host.compiler = device.compiler = *nvcc_;
    const Toolkit toolkit = probeToolkit(*nvcc_, hostCompiler);
    checkArchitectures(scoped_.options, toolkit);
    libraryFolders_ = toolkit.runtimeFolders();
    const Readback probe(definitions_, Backend::kNvcc);
    if (!runProgram(Language::kCuda, probe, host)) {
      device = host;
      return;
    }
    size_t passes = 0;  // One for each architecture.
    for (const FolderEntry& entry : listFolder(scratch_.path())) {
      if (!entry.name.ends_with(".ptx")) continue;
      probe.readPtx(readFile(scratch_ / entry.name), device.readings);
      ++passes;
    }
    if (passes == 0) unavailable(device, "with these options, nvcc makes no PTX to read");
  }

  void checkNvrtc(Result& result) const {
    const std::optional<Nvrtc> nvrtc = Nvrtc::load(libraryFolders_, nvcc_);
    if (!nvrtc) return unavailable(result, "cannot load libnvrtc");
    result.compiler = nvrtc->description();
    const Readback probe(definitions_, Backend::kNvrtc);
    const JitResult compiled =
        nvrtc->compile({probe.cxxSource(), selfContainedFlags(definitions_, Backend::kNvrtc,
                                                              {scoped_.options, scoped_.site})});
    compiled.ok ? probe.readPtx(compiled.output, result.readings)
                : explainFailure(probe, compiled.log, {}, result);
  }

  void checkOpencl(Result& result) const {
    for (const Switch& spec : project_.manifest->switches) {
      if (const auto clash = openclKeywordClash(spec)) return unavailable(result, clash->message);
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
    if (!finishesWithin(openclSeconds_, runAll)) {
      throw Error(strf("OpenCL has not built and run the probe after {} s", openclSeconds_),
                  "its driver may be hung; allow more time with --timeout");
    }
    for (const auto& [device, ran] : *runs) {
      append(result.compiler, result.compiler.empty() ? "" : ", ", device);
      ran.ok ? probe.readBuffer(ran.output, result.readings)
             : explainFailure(probe, ran.log, {}, result);
    }
    if (result.compiler.empty()) unavailable(result, "there is no OpenCL device");
  }

  const Project& project_;
  Definitions definitions_;
  ScopedOptions scoped_;
  std::optional<std::string> nvcc_;
  unsigned openclSeconds_;
  TempFolder scratch_{scratchParent()};
  Strings libraryFolders_;
};

}  // namespace

Verification verify(const Project& project, const Variant& variant, const VerifyRequest& request) {
  Verification verification{variant};
  Verifier(project, variant, request).run(verification);
  return verification;
}

}  // namespace kflags
