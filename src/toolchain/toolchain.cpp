// Finds toolkits and libraries, and turns a profile or a given compile into a probed
// CompileCommand.
#include "kflags/toolchain/toolchain.h"

#include "compiler_probe.h"
#include "gpu_drivers.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/host_options.h"
#include "kflags/toolchain/machine.h"
#include "nvcc/nvcc_quoting.h"
#include "remembered_answer.h"
#include "wrappers.h"

namespace kflags {
namespace {

bool namesHostCompiler(const Argument& argument) {
  return argument.tool == Tool::kNvcc && ownerOf(argument) == Option::kCudaHost;
}

// The last -ccbin counts. Empty if there is none.
std::string namedHostCompiler(const CompileCommand& command) {
  std::map<std::string, std::vector<Argument>> variables;
  for (auto& [name, arguments] : environmentArguments(Tool::kNvcc, {filesIn(command.folder)}))
    variables[name] = std::move(arguments);
  std::vector<Argument> all = variables["NVCC_PREPEND_FLAGS"];
  extend(all, command.parsed.arguments);
  extend(all, variables["NVCC_APPEND_FLAGS"]);
  const auto last = std::find_if(all.rbegin(), all.rend(), namesHostCompiler);
  return last != all.rend() ? last->value : environmentVariable("NVCC_CCBIN").value_or("");
}

}  // namespace

Toolchain::Toolchain(Site site, const std::string& nvcc, ProbeMemory& memory)
    : site_(std::move(site)), nvcc_(findNvcc(nvcc)), memory_(memory) {}

Toolchain::Toolchain(std::string folder, ProbeMemory& memory)
    : site_{environmentVariable, std::move(folder), ""}, memory_(memory) {}

std::string Toolchain::surroundings() const {
  return encode(site_.manifestFolder, nvcc_.value_or(""), environmentVariable("PATH").value_or(""),
                environmentVariable("LD_LIBRARY_PATH").value_or(""),
                compileEnvironment(Language::kCuda), linkEnvironment());
}

const Toolkit& Toolchain::toolkit(const Options& options) {
  const std::lock_guard lock(toolkitMutex_);
  const Backend backend = gpuBackend(options);
  if (backend == Backend::kHip)
    return hipToolkit_ ? *hipToolkit_ : hipToolkit_.emplace(findHipToolkit());
  if (!nvcc_) throw missingNvcc();
  if (toolkit_) return *toolkit_;
  return toolkitWith(backend == Backend::kNvcc ? findHostCompiler(Language::kCuda, options, site_)
                                               : "");
}

const Toolkit& Toolchain::toolkitWith(const std::string& host, const Strings& architectures) {
  const std::string nvcc = nvcc_.value_or("");
  return toolkit_.emplace(answer<Toolkit>(digestOf("toolkit", host), [&] {
    Toolkit found;
    try {
      found = probeToolkit(nvcc, host);
    } catch (const Error&) {
      // A wrapper's own default may be an architecture that the toolkit no longer has.
      if (architectures.empty()) throw;
      found = probeToolkit(nvcc, host, architectures);
    }
    return std::pair(
        found, isItself(nvcc, found.program("nvcc")) ? withFolders(found.programs) : Strings());
  }));
}

const Toolkit* Toolchain::optionalToolkit(const Options& options) {
  // Only nvcc for Windows works with cl.exe.
  if (!kWindows && &hostDriver(Language::kCuda, options, site_) == &msvcDriver()) return nullptr;
  const std::lock_guard lock(toolkitMutex_);
  // With another host compiler, nvcc may yet work.
  const std::string hosts =
      encode(options.text(Option::kCudaHost), options.text(Option::kCxx), gpuBackend(options));
  const bool isHip = gpuBackend(options) == Backend::kHip;
  try {
    if ((nvcc_ || isHip) && !contains(failedHosts_, hosts)) toolkit(options);
  } catch (const Error& failure) {
    failedHosts_.push_back(hosts);
    toolkitFailure_ = failure.what();
  }
  const std::optional<Toolkit>& found = isHip ? hipToolkit_ : toolkit_;
  return found ? &*found : nullptr;
}

std::string Toolchain::toolkitFailure() {
  const std::lock_guard lock(toolkitMutex_);
  return toolkit_ || hipToolkit_ ? "" : toolkitFailure_;
}

const JitLibrary& Toolchain::library(Backend backend, const Toolkit* toolkit) {
  const std::lock_guard lock(toolkitMutex_);
  const Strings folders = toolkit != nullptr ? toolkit->runtimeFolders() : Strings();
  if (backend == Backend::kHiprtc) {
    if (!hiprtc_) hiprtc_ = Hiprtc::load(folders);
    if (!hiprtc_) throw Error("cannot load hiprtc", "install HIP, or name it with ROCM_PATH");
    return *hiprtc_;
  }
  if (!nvrtc_) nvrtc_ = Nvrtc::load(folders, nvcc_);
  if (!nvrtc_)
    throw Error("cannot load NVRTC",
                "install the CUDA toolkit, or put NVRTC's library on the loader's path");
  return *nvrtc_;
}

void Toolchain::resolveMachine(CompileProfile& profile) {
  if (reaches(Option::kArch, profile.backend()) && profile.options.text(Option::kArch) == "native")
    resolveNativeArch(profile.options, toolkit(profile.options));
}

Strings Toolchain::baseCommand(const CompileProfile& profile) const {
  if (profile.usesNvrtc) {
    // A run-time compiler has no working folder of its own, so every path is absolute.
    Strings command = {std::string(backendName(profile.backend()))};
    extend(command, dialectOf(profile.backend())
                        .options({profile.options, {site_.environment, site_.manifestFolder, ""}}));
    return command;
  }
  const bool cuda = profile.language == Language::kCuda;
  Strings command = compilerCommand(profile.language, profile.options, site_, nvcc_);
  if (!cuda) extend(command, profile.host->preliminaries(command[0], profile.options));
  extend(command, dialectOf(profile.backend())
                      .options({profile.options, site_, profile.language, profile.product}));
  const std::string_view independence = profile.host->positionIndependence();
  if (cuda) {
    extend(command, gpuDriver(profile.backend()).buildOptions(profile));
  } else if (profile.positionIndependent && !independence.empty()) {
    command.emplace_back(independence);
  }
  return command;
}

CompileCommand Toolchain::command(const CompileProfile& profile) {
  const Backend backend = profile.backend();
  const bool needsToolkit = factsOf(backend).driver != nullptr;
  const Toolkit* kit = needsToolkit ? &toolkit(profile.options) : optionalToolkit(profile.options);
  Strings words = baseCommand(profile);
  if (needsToolkit) extend(words, gpuDriver(backend).toolkitOptions(*kit));
  for (const std::string& folder : needsToolkit || kit == nullptr ? Strings() : kit->includeFolders)
    extend(words, profile.usesNvrtc ? Strings{"-I" + folder} : profile.host->toolkitFolder(folder));
  CompileCommand command(profile, std::move(words), site_.manifestFolder);
  command.toolkit = kit;
  if (profile.usesNvrtc) {
    command.library = &library(backend, kit);
    command.learn(command.library->facts(), false);
    return command;
  }
  command.launcher = namedLauncher(command.language, profile.options, site_);
  try {
    probe(command, *profile.host,
          backend == Backend::kNvcc ? findHostCompiler(command.language, profile.options, site_)
                                    : command.words[0]);
  } catch (const Error&) {
    if (backend == Backend::kNvcc) checkArchitectures(profile.options, *kit);
    throw;
  }
  return command;
}

CompileCommand Toolchain::givenCommand(const CompileProfile& profile, Strings words,
                                       GivenCompile given) {
  CompileCommand command(profile, std::move(words), site_.manifestFolder);
  std::string host = command.words[0];
  if (command.backend == Backend::kNvcc) {
    nvcc_ = command.words[0];
    const std::string named = namedHostCompiler(command);
    Strings architectures;
    for (const Argument& one : command.parsed.arguments) {
      if (ownerOf(one) == Option::kArch) extend(architectures, one.words);
    }
    const Toolkit& cuda = toolkit_ ? *toolkit_ : toolkitWith(named, architectures);
    host = hostCompilerOf(cuda, named);
    // A wrapper may choose the host compiler, and may take any source for CUDA.
    const bool isWrapper = !isItself(cuda.compiler, cuda.program("nvcc"));
    if (!isWrapper) {
      words = {cuda.compiler, "-ccbin", nvccPath(host)};
      // Dropping a carrier spells its words anew, as dropping a switch from among them has done.
      extend(words, command.parsed.without([](const Argument& one) {
        return namesHostCompiler(one) || carriesPlainWords(one);
      }));
      command = CompileCommand(profile, std::move(words), site_.manifestFolder);
    }
    command.toolkit = &cuda;
    command.given = given;
    const auto isCompiledAsCuda = [&] {
      const RehearsedSource source{given.sourceWords.back(), given.sourceWords, given.output};
      return command.driver->rehearse(command.question(), source).compilesText;
    };
    if (given.sourceLanguage != Language::kCuda && !(isWrapper && isCompiledAsCuda()))
      command.language = given.sourceLanguage;
    if (command.language != Language::kCuda) command.driver = &nvccPassingDriver();
  }
  command.given = std::move(given);
  probe(command, *profile.host, host);
  return command;
}

std::string Toolchain::versionOf(const CompileCommand& command) {
  if (command.library != nullptr) return command.library->description();
  const std::string& program = command.words[0];
  return answer<std::string>(digestOf("version", program, command.facts.description), [&] {
    return std::pair(compilerVersion(program), withFolders(command.facts.programs));
  });
}

LinkerFacts Toolchain::linker(const HostDriver& host, const Options& options) {
  Strings args = compilerCommand(Language::kCxx, options, site_, {});
  extend(args, rawLinkArguments(options, site_));
  return answer<LinkerFacts>(digestOf("linker", args), [&] {
    const LinkerFacts found = host.probeLinker({args, site_.manifestFolder});
    const bool lasts =
        isItself(args[0], found.driver) &&
        std::ranges::none_of(parseCommand(Tool::kGcc, {args.begin() + 1, args.end()}).arguments,
                             steersDriver);
    return std::pair(found, lasts ? withFolders(found.programs) : Strings());
  });
}

}  // namespace kflags
