#include "kflags/toolchain/toolchain.h"

#include "gpu_drivers.h"
#include "include_path.h"
#include "installation.h"
#include "kflags/support/record.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/machine.h"
#include "nvcc/nvcc_quoting.h"
#include "rehearsal.h"
#include "wrappers.h"

namespace kflags {
namespace {

// An answer of a compiler, and the search folders as they were when it gave that.
struct ProbedCompiler {
  CompilerFacts facts;
  std::vector<int32_t> arrangement;

  static auto fields(auto& self) { return std::tie(self.facts, self.arrangement); }
};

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

// Whether an option, perhaps of a configuration file, lets the answer change with no watched file.
bool dependsOnMore(CompileCommand command, const CompilerFacts& facts) {
  command.learn(facts, false);
  return std::ranges::any_of(command.allArguments(), steersDriver);
}

// Whether a program stands before the compiler, other than those that `isHarmless` accepts.
bool isWrapped(const CompileCommand& command, const std::string& host, const CompilerFacts& facts,
               bool (*isHarmless)(const std::string& program, const std::string& worker)) {
  return (command.given && !command.given->wrapper.empty()) || !isHarmless(host, facts.driver) ||
         environmentVariable("CCC_OVERRIDE_OPTIONS") ||
         (command.backend == Backend::kNvcc &&
          !isHarmless(command.words[0], command.toolkit->program("nvcc")));
}

// g++ takes a `.c` file for C++, under any name and behind any wrapper.
std::optional<Language> languageOfCFile(const CompileCommand& command) {
  const TempFolder scratch{scratchParent()};
  const std::string source = scratch / "unit.c";
  writeFile(source, "");
  return rehearsedLanguage(command.driver->rehearse(command.question(), {source, {source}}));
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
T Toolchain::answer(const Digest& question, const std::function<std::pair<T, Strings>()>& ask,
                    const std::function<bool(const T&)>& stillHolds) {
  std::unique_lock lock(answersMutex_);
  Answer& slot = answers_[question.hex()];
  lock = std::unique_lock(slot.mutex, std::defer_lock);
  lock.lock();
  const Digest key = digestOf(question, surroundings());
  if (!slot.bytes) slot.bytes = memory_.recall(key);
  std::optional<T> known = slot.bytes ? decode<T>(*slot.bytes) : std::nullopt;
  if (known && (!stillHolds || stillHolds(*known))) return std::move(*known);
  const int64_t asked = fileClock();
  auto [value, files] = ask();
  slot.bytes = encode(value);
  if (files.empty()) {
    answersLast_ = false;
  } else {
    memory_.keep(key, *slot.bytes, files, asked);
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
    command.language = given.sourceLanguage;
    if (command.language != Language::kCuda) command.driver = &nvccPassingDriver();
  }
  command.given = std::move(given);
  probe(command, *profile.host, host);
  return command;
}

// A wrapper is asked again by every process, but the libraries of its programs need not be.
Strings Toolchain::librariesOf(const Strings& programs) {
  return answer<Strings>(digestOf("libraries", programs), [&] {
    const Strings libraries = loadedLibraries(programs);
    Strings files = programs;
    extend(files, libraries);
    extend(files, loaderPaths());
    return std::pair(libraries, files);
  });
}

CompilerFacts Toolchain::askCompiler(const CompileCommand& command, const HostDriver& driver,
                                     const std::string& host) {
  const Command question = command.question();
  const bool isGuessed =
      command.given && command.given->isLanguageGuessed && command.gpu == nullptr;
  const std::optional<Language> rehearsed = isGuessed ? languageOfCFile(command) : command.language;
  const Language language = rehearsed.value_or(command.language);
  CompilerFacts facts = command.gpu != nullptr ? command.gpu->probe(question, language, driver)
                                               : driver.probe(question, language);
  if (!rehearsed && !facts.driver.empty())
    throw Error(strf("{} takes a .c file for neither C nor C++", command.words[0]));
  facts.language = language;
  if (command.backend == Backend::kNvcc) {
    extend(facts.programs, command.toolkit->programs);
    addOnce(facts.programs, host);
    // nvcc tells cl.exe of them, which lists no folders.
    if (facts.searchOrder.angled.empty()) {
      for (const std::string& folder : command.toolkit->includeFolders)
        addOnce(facts.searchFolders, folder);
    }
  }
  Rehearsal rehearsal = command.driver->rehearse(
      question, {kNullDevice, command.driver->sourceWords(language, kNullDevice)});
  addRehearsal(rehearsal, facts);
  facts.mayLookAtSourceNames = isWrapped(command, host, facts, goesByOptionsAlone);
  if (facts.mayLookAtSourceNames) facts.rehearsedSteps = std::move(rehearsal.steps);

  for (std::string& path : facts.programs) path = joinPath(command.folder, path);
  extend(facts.watchedPaths, withFolders(facts.programs));
  extend(facts.watchedPaths, loaderPaths());
  extend(facts.programs, librariesOf(facts.programs));
  extend(facts.watchedPaths, facts.programs);
  for (std::string& path : facts.watchedPaths) path = joinPath(command.folder, path);
  sortUnique(facts.watchedPaths);
  return facts;
}

void Toolchain::probe(CompileCommand& command, const HostDriver& driver, const std::string& host) {
  const auto ask = [&] {
    const int64_t asked = fileClock();
    ProbedCompiler probed{askCompiler(command, driver, host), {}};
    const CompilerFacts& facts = probed.facts;
    probed.arrangement = arrangementOf(facts.searchFolders, command.folder);
    const bool lasts = !isWrapped(command, host, facts, isItself) &&
                       !dependsOnMore(command, facts) &&
                       isSearchUnchanged(facts, command.folder, asked);
    return std::pair(probed, lasts ? facts.watchedPaths : Strings());
  };
  const auto hasSameFolders = [&](const ProbedCompiler& kept) {
    return kept.arrangement == arrangementOf(kept.facts.searchFolders, command.folder);
  };
  const Digest question =
      digestOf("compiler and rehearsal", command.question().args, command.language,
               command.given && command.given->isLanguageGuessed);
  CompilerFacts facts = answer<ProbedCompiler>(question, ask, hasSameFolders).facts;
  const bool wrapped = isWrapped(command, host, facts, isItself);
  command.language = facts.language;
  command.learn(std::move(facts), wrapped);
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
