#include "kflags/toolchain/toolchain.h"

#include "gpu_drivers.h"
#include "kflags/support/record.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/machine.h"
#include "nvcc/nvcc_quoting.h"

namespace kflags {
namespace {

// Whether a script does nothing but start `program`, as Debian's nvcc does.
bool onlyStarts(std::string_view script, const std::string& program) {
  std::vector<std::string_view> lines = split(script, '\n');
  std::erase(lines, "");
  return lines.size() == 2 && lines[0] == "#!/bin/sh" &&
         lines[1] == strf("exec {} \"$@\"", shellQuote(program));
}

// Whether `program` is the very one that did the work, with nothing around it that has a say.
bool isItself(const std::string& program, const std::string& worker) {
  constexpr size_t kLongestScript = 4096;
  const std::optional<std::string> start = tryReadFile(program, kLongestScript);
  if (worker.empty() || !start) return false;
  if (!start->starts_with("#!")) return realPath(program) == realPath(worker);
  return start->size() < kLongestScript && onlyStarts(*start, realPath(worker));
}

// A compiler may come to read a new file beside one of its programs.
Strings withFolders(const Strings& programs) {
  Strings files = programs;
  for (const std::string& program : programs) addOnce(files, std::string(parentOf(program)));
  return files;
}

bool steersDriver(const Argument& argument) {
  return argument.tool != Tool::kLinker &&
         (argument.effects & (kAsksMachine | kReadsPath | kReadsUnseen)) != 0;
}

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

template <typename T>
T Toolchain::answer(const Digest& question, const std::function<std::pair<T, Strings>()>& ask) {
  std::unique_lock lock(answersMutex_);
  Answer& slot = answers_[question.hex()];
  lock = std::unique_lock(slot.mutex, std::defer_lock);
  lock.lock();
  const Digest key = digestOf(question, surroundings());
  if (!slot.bytes) slot.bytes = memory_.recall(key);
  if (std::optional<T> known = slot.bytes ? decode<T>(*slot.bytes) : std::nullopt) return *known;
  const int64_t asked = fileClock();
  auto [value, files] = ask();
  slot.bytes = encode(value);
  if (files.empty()) {
    answersLast_ = false;
  } else {
    memory_.keep(key, *slot.bytes, withFolders(files), asked);
  }
  return value;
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

const Toolkit& Toolchain::toolkitWith(const std::string& host) {
  const std::string nvcc = nvcc_.value_or("");
  return toolkit_.emplace(answer<Toolkit>(digestOf("toolkit", host), [&] {
    const Toolkit found = probeToolkit(nvcc, host);
    return std::pair(found, isItself(nvcc, found.program("nvcc")) ? found.programs : Strings());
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
    // It has no folder of its own to run in, so every path is absolute.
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
    const Toolkit& cuda = toolkit_ ? *toolkit_ : toolkitWith(named);
    host = hostCompilerOf(cuda, named);
    words = {cuda.compiler, "-ccbin", nvccPath(host)};
    extend(words, command.parsed.without(namesHostCompiler));
    command = CompileCommand(profile, std::move(words), site_.manifestFolder);
    command.toolkit = &cuda;
  }
  command.given = std::move(given);
  probe(command, *profile.host, host);
  return command;
}

void Toolchain::probe(CompileCommand& command, const HostDriver& driver, const std::string& host) {
  const bool byNvcc = command.backend == Backend::kNvcc;
  Strings start = command.given ? command.given->wrapper : Strings();
  const bool hasWrapper = !start.empty();
  extend(start, command.start(Goal::kCompile));
  const auto isWrapped = [&](const CompilerFacts& facts) {
    return hasWrapper || !isItself(host, facts.driver) ||
           environmentVariable("CCC_OVERRIDE_OPTIONS") ||
           (byNvcc && !isItself(start[0], command.toolkit->program("nvcc")));
  };
  auto facts = answer<CompilerFacts>(digestOf("compiler", start, command.language), [&] {
    const Command asked{start, command.folder,
                        command.given ? Strings() : command.driver->variables()};
    CompilerFacts found = command.gpu != nullptr ? command.gpu->probe(asked, driver)
                                                 : driver.probe(asked, command.language);
    if (byNvcc) {
      extend(found.programs, command.toolkit->programs);
      addOnce(found.programs, host);
      for (const std::string& folder : command.toolkit->includeFolders)
        addOnce(found.searchFolders, folder);
    }
    if (isWrapped(found)) command.driver->rehearse(asked, command.language, found);
    const bool lasts =
        !isWrapped(found) && std::ranges::none_of(command.allArguments(), steersDriver);
    return std::pair(found, lasts ? found.programs : Strings());
  });
  const bool wrapped = isWrapped(facts);
  command.learn(std::move(facts), wrapped);
}

std::string Toolchain::versionOf(const CompileCommand& command) {
  if (command.library != nullptr) return command.library->description();
  const std::string& program = command.words[0];
  return answer<std::string>(digestOf("version", program, command.facts.description), [&] {
    return std::pair(compilerVersion(program), command.facts.programs);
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
    return std::pair(found, lasts ? found.programs : Strings());
  });
}

}  // namespace kflags
