// Asks a compiler what it does with a command's options, and decides how long the answer holds.
#include "compiler_probe.h"

#include <utility>

#include "include_path.h"
#include "installation.h"
#include "kflags/toolchain/gpu_driver.h"
#include "kflags/toolchain/machine.h"
#include "rehearsal.h"
#include "remembered_answer.h"
#include "wrappers.h"

namespace kflags {
namespace {

struct ProbedCompiler {
  CompilerFacts facts;
  std::vector<int32_t> arrangement = {};  // Of the search folders, when the compiler answered.
  bool isWrapped = false;
  WrapperInputs wrapperInputs = {};  // Without the files, which the ProbeMemory watches.

  static auto fields(auto& self) {
    return std::tie(self.facts, self.arrangement, self.isWrapped, self.wrapperInputs);
  }
};

// As -march=native does. The other options that ask the machine are about its GPU.
bool asksProcessor(const Argument& argument) {
  return (argument.effects & kAsksMachine) != 0 && argument.name.starts_with("-m");
}

// Whether an option, perhaps of a wrapper or a configuration file, lets the answer change with no
// watched file.
bool dependsOnMore(CompileCommand command, const ProbedCompiler& probed, bool knowsProcessor) {
  command.learn(probed.facts, probed.isWrapped);
  return std::ranges::any_of(command.allArguments(), [&](const Argument& one) {
    return steersDriver(one) && !(knowsProcessor && asksProcessor(one));
  });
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
  const EmptySource source(Language::kC);
  return rehearsedLanguage(
      command.driver->rehearse(command.question(), {source.path(), {source.path()}}));
}

}  // namespace

Strings withFolders(const Strings& programs) {
  Strings files = programs;
  for (const std::string& program : programs) addOnce(files, std::string(parentOf(program)));
  return files;
}

bool steersDriver(const Argument& argument) {
  return argument.tool != Tool::kLinker &&
         (argument.effects & (kAsksMachine | kReadsPath | kReadsUnseen)) != 0;
}

// An unknown wrapper is asked again by every process, but the libraries of its programs need not
// be.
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
  std::optional<EmptySource> file;
  const std::string source =
      command.backend == Backend::kNvcc && !kWindows ? file.emplace(language).path() : kNullDevice;
  Rehearsal rehearsal =
      command.driver->rehearse(question, {source, command.driver->sourceWords(language, source)});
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

MpiWrapper Toolchain::mpiWrapper(const std::string& program) {
  if (!isMpiWrapper(program)) return {};
  return answer<MpiWrapper>(
      digestOf("MPI's wrapper", program),
      [&] {
        const MpiWrapper found = askMpiWrapper(program);
        return std::pair(found, found.inputs.files);
      },
      [](const MpiWrapper& kept) { return kept.inputs.hasSameValues(); });
}

void Toolchain::probe(CompileCommand& command, const HostDriver& driver, const std::string& host) {
  const std::string processor =
      std::ranges::any_of(command.parsed.arguments, asksProcessor) ? processorIdentity() : "";
  const auto ask = [&] {
    const int64_t asked = fileClock();
    ProbedCompiler probed{askCompiler(command, driver, host)};
    const CompilerFacts& facts = probed.facts;
    probed.arrangement = arrangementOf(facts.searchFolders, command.folder);
    probed.isWrapped = isWrapped(command, host, facts, isItself);
    bool knowsWrapper = !probed.isWrapped;
    Strings files = facts.watchedPaths;
    // Only the host compiler may have a wrapper.
    if (probed.isWrapped && !isWrapped(command, facts.driver, facts, isItself)) {
      MpiWrapper mpi = mpiWrapper(host);
      knowsWrapper = isItself(mpi.compiler, facts.driver);
      extend(files, std::exchange(mpi.inputs.files, {}));
      probed.wrapperInputs = std::move(mpi.inputs);
    }
    const bool lasts = knowsWrapper && !dependsOnMore(command, probed, !processor.empty()) &&
                       isSearchUnchanged(facts, command.folder, asked);
    return std::pair(probed, lasts ? files : Strings());
  };
  const auto stillHolds = [&](const ProbedCompiler& kept) {
    return kept.arrangement == arrangementOf(kept.facts.searchFolders, command.folder) &&
           kept.wrapperInputs.hasSameValues();
  };
  const Digest question =
      digestOf("compiler and its wrapper", command.question().args, command.language,
               command.given && command.given->isLanguageGuessed, processor);
  ProbedCompiler probed = answer<ProbedCompiler>(question, ask, stillHolds);
  // Such an answer rests on more than the facts' own files and surroundings().
  if (probed.isWrapped || !processor.empty()) answersLast_ = false;
  command.language = probed.facts.language;
  command.learn(std::move(probed.facts), probed.isWrapped);
}

}  // namespace kflags
