// Answers questions about a compile from its arguments and from the compiler probe.
#include "kflags/toolchain/compile_command.h"

#include <cstdlib>
#include <unordered_set>

#include "kflags/support/glob.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/gpu_driver.h"
#include "rehearsal.h"
#include "wrappers.h"

namespace kflags {
namespace {

// Whether the compiler driver adds the argument by itself, whatever the user asked for.
bool isDriversOwn(const Argument& argument) {
  return argument.role() == Role::kInput || argument.name.starts_with("-dump") ||
         argument.name == "-dM" || argument.name == "-fcxx-modules" ||
         argument.value == "cuda_runtime.h" || argument.value == "hip/hip_runtime.h" ||
         (argument.value.starts_with("__clang_") && argument.value.ends_with("_runtime_wrapper.h"));
}

// GCC names a profile after the object's path, which differs between the variant that writes it and
// the one that uses it. From version 11, -dumpbase sets another name, but that renames all other
// auxiliary outputs too.
bool canNameProfile(const CompileCommand& command) {
  const std::vector<Argument> arguments = command.allArguments();
  const auto writesOthers = [](const Argument& one) {
    return (one.effects & (kWritesMore | kUsesProfile)) == kWritesMore;
  };
  return command.facts.gccVersion >= 11 && findEffect(arguments, kUsesProfile) != nullptr &&
         std::none_of(arguments.begin(), arguments.end(), writesOthers);
}

// The value of a macro that is a plain number, or has a suffix; 0 if there is none.
long predefinedNumber(const CompilerFacts& facts, std::string_view name) {
  const std::string start = strf("#define {} ", name);
  const size_t at = facts.predefined.find(start);
  return at == std::string::npos ? 0
                                 : std::strtol(&facts.predefined[at + start.size()], nullptr, 10);
}

// The condition under which the config header declares its constants `inline`.
bool hasInlineConstants(const CompileCommand& command) {
  constexpr long kCxx17 = 201703;
  const CompilerFacts& facts = command.facts;
  const auto dropsGuard = [](const std::string& word) { return has(word, "KFLAGS_NO_GUARD"); };
  return predefinedNumber(facts, "__cplusplus") >= kCxx17 &&
         predefinedNumber(facts, "__ELF__") != 0 &&
         std::ranges::none_of(facts.macros, dropsGuard) &&
         !(command.given && std::ranges::any_of(command.given->start, dropsGuard));
}

// A driver may split -D, -U or -I from its value, or join them.
std::vector<Strings> stepsWithout(const Strings& dropped, std::vector<Strings> steps) {
  const auto valueOf = [](std::string_view word) {
    const bool hasPrefix =
        word.starts_with("-D") || word.starts_with("-U") || word.starts_with("-I");
    return word.substr(hasPrefix ? 2 : 0);
  };
  std::unordered_set<std::string_view> values = {"", "-include"};
  for (const std::string& word : dropped) values.insert(valueOf(word));
  for (Strings& step : steps)
    std::erase_if(step, [&](const std::string& word) { return values.contains(valueOf(word)); });
  return steps;
}

}  // namespace

Backend CompileProfile::backend() const {
  return usesNvrtc                     ? gpuJitBackend(options)
         : language == Language::kCuda ? gpuBackend(options)
                                       : host->backend();
}

CompileCommand::CompileCommand(const CompileProfile& profile, Strings commandWords,
                               std::string runFolder)
    : backend(profile.backend()),
      language(profile.language),
      product(profile.product),
      reportsFigures(profile.reportsFigures),
      outputExtension(profile.outputExtension()),
      driver(profile.usesNvrtc ? nullptr : profile.host),
      folder(std::move(runFolder)),
      words(std::move(commandWords)),
      environment(compileEnvironment(language)) {
  const ParseContext context{
      filesIn(folder), profile.usesNvrtc ? Tool::kGcc : factsOf(profile.host->backend()).tool};
  parsed = parseCommand(factsOf(backend).tool, {words.begin() + 1, words.end()}, context);
  for (auto& [variable, arguments] : environmentArguments(parsed.tool, context))
    extend(hiddenArguments, std::move(arguments));
  if (factsOf(backend).driver != nullptr) driver = gpu = &gpuDriver(backend);
  // In host code, an architecture asks for OpenMP's device passes, whose headers nothing lists.
  for (Argument& argument : parsed.arguments) {
    if (backend == Backend::kHost && argument.facts->key == "arch")
      argument.effects |= kReadsUnseen;
  }
}

void CompileCommand::learn(CompilerFacts answer, bool isWrapped) {
  facts = std::move(answer);
  // Not every compiler says what it was given.
  std::unordered_set<std::string> folders(facts.searchFolders.begin(), facts.searchFolders.end());
  for (const Argument& argument : allArguments()) {
    if (argument.role() == Role::kDefine) {
      for (const MacroOption& macro : macrosOf(argument))
        addOnce(facts.macros, strf("{}{}={}", macro.name, macro.parameters, macro.value()));
    }
    if (argument.role() != Role::kIncludeFolder && argument.role() != Role::kSystemFolder) continue;
    for (const std::string& named : valuesOf({argument}, argument.role())) {
      const std::string path =
          library == nullptr || isAbsolute(named) ? named : absolutePath(named);
      if (folders.insert(path).second) facts.searchFolders.push_back(path);
    }
  }
  if (isWrapped || facts.readsConfiguration) learnHiddenArguments();
  const Family family = facts.gccVersion > 0     ? Family::kGcc
                        : facts.clangVersion > 0 ? Family::kClang
                                                 : Family::kGccAndClang;
  for (Argument& argument : hiddenArguments) settleFamily(argument, family);
  for (Argument& argument : parsed.arguments) {
    const Effects before = argument.effects;
    settleFamily(argument, family);
    if ((argument.effects & ~before) != 0) hiddenArguments.push_back(argument);
  }
}

void CompileCommand::learnHiddenArguments() {
  extend(hiddenArguments,
         parseCommand(Tool::kNvcc, nvccOptionsShownBy(facts.rehearsedSteps)).arguments);
  for (Argument& argument : parseCommand(Tool::kGcc, facts.driverWords).arguments) {
    if (!isDriversOwn(argument)) hiddenArguments.push_back(std::move(argument));
  }
  // The compiler proper has many options of its own, which no table lists.
  for (Argument& argument : parseCommand(Tool::kPreprocessor, facts.properWords).arguments) {
    if (!isDriversOwn(argument) && argument.role() != Role::kUnknown)
      hiddenArguments.push_back(std::move(argument));
  }
}

Strings CompileCommand::start(Goal goal) const {
  Strings args = {words[0]};
  extend(args, parsed.without([&](const Argument& one) {
    return one.role() == Role::kForcedHeader || one.role() == Role::kDependencies ||
           (goal == Goal::kListDirectives && one.effects == kChangesText);
  }));
  return args;
}

CompileJob CompileCommand::completed(CompileJob job, const std::string& stableName) const {
  job.folder = folder;
  if (given) job.sourceWords = given->sourceWords;
  job.toolkitVersion = toolkit != nullptr ? toolkit->majorVersion : 0;
  job.keepsFigures = keepsFigures();
  if (canNameProfile(*this)) job.profileName = stableName;
  // Open MPI's wrapper leaves its compiler's flags out if it sees -E, but does not know this name.
  if (backend == Backend::kHost && job.goal != Goal::kCompile && isOpenMpi(words[0])) {
    job.preprocessingWords = {"-c", "--preprocess"};
    if (facts.clangVersion > 0) job.preprocessingWords.emplace_back("-Qunused-arguments");
  }
  job.isRelocatable = isRelocatable();
  job.hasOwnId = std::ranges::any_of(
      parsed.arguments, [](const Argument& one) { return one.name.ends_with("cuid="); });
  return job;
}

Command CompileCommand::question() const {
  Strings args = given ? given->wrapper : Strings();
  extend(args, start(Goal::kCompile));
  return {args, folder, given ? Strings() : driver->variables()};
}

bool CompileCommand::textIsComparable() const {
  // An unknown wrapper has given a compile other options than a run of the preprocessor.
  if (backend == Backend::kHost && mayTreatSourcesDifferently() && !facts.plannedWords.empty())
    return false;
  return library == nullptr && (gpu == nullptr || language == Language::kCuda);
}

IncludePath CompileCommand::includePath() const {
  IncludePath path = facts.searchOrder;
  std::unordered_set<std::string> placed;
  for (const Strings* list : {&path.quoted, &path.angled}) {
    for (const std::string& name : *list) placed.insert(tidyPattern(name));
  }
  // clang drops the slash from the end of a folder that it lists.
  for (const std::string& name : facts.searchFolders) {
    if (!placed.contains(tidyPattern(name))) path.unordered.push_back(name);
  }
  std::unordered_set<std::string_view> listed;
  for (const Strings* list : {&path.quoted, &path.angled, &path.unordered})
    listed.insert(list->begin(), list->end());
  std::erase_if(path.user, [&](const std::string& name) { return !listed.contains(name); });
  return path;
}

bool CompileCommand::isUnoptimised() const {
  if (!facts.predefined.empty()) return predefinedNumber(facts, "__OPTIMIZE__") == 0;
  const Strings level = ownedValues(allArguments())[Option::kOptimize];
  return level.empty() || level.back() == "0";
}

bool CompileCommand::keepsUnusedStaticConstants() const {
  if (product != Product::kObject || library != nullptr || facts.clangVersion > 0) return false;
  const auto describesHostCode = [](const Argument& one) {
    return (one.effects & kRecordsFolder) != 0 && one.tool != Tool::kDeviceTool &&
           one.facts->key != "line_info=true" && one.name != "-flto" && one.name != "-g1" &&
           one.name != "-ggdb1";
  };
  return isUnoptimised() || std::ranges::any_of(allArguments(), describesHostCode);
}

bool CompileCommand::keepsUnusedConstants() const {
  return language != Language::kC && !hasInlineConstants(*this) && keepsUnusedStaticConstants();
}

Strings CompileCommand::forcedHeaders() const {
  return valuesOf(parsed.arguments, Role::kForcedHeader);
}

std::vector<Argument> CompileCommand::allArguments() const {
  std::vector<Argument> all = parsed.arguments;
  extend(all, hiddenArguments);
  return all;
}

Encoding CompileCommand::pathEncoding() const {
  const auto asksForUtf8 = [](const Argument& one) {
    return lowered(one.name).ends_with("utf-8") || one.name.ends_with(".65001");
  };
  const bool isUtf8 =
      facts.messageEncoding == Encoding::kUtf8 || std::ranges::any_of(allArguments(), asksForUtf8);
  return isUtf8 ? Encoding::kUtf8 : Encoding::kSystem;
}

bool CompileCommand::isRelocatable() const {
  return language == Language::kCuda &&
         ownedValues(allArguments())[Option::kRdc] == Strings{"true"};
}

bool CompileCommand::isCOrUsesStandard(const Strings& standards) const {
  const auto isOld = [&](const Argument& one) {
    return one.name == "-ansi" ||
           (one.role() == Role::kStandard && contains(standards, standardOf(one)));
  };
  return language == Language::kC || std::ranges::any_of(parsed.arguments, isOld) ||
         std::ranges::any_of(hiddenArguments, isOld);
}

Strings CompileCommand::unsureMacroPrefixes() const {
  if (library != nullptr) return {""};  // NVRTC and hiprtc predefine names of every kind.
  Strings prefixes = driver->passMacroPrefixes();
  extend(prefixes, facts.passMacros);
  bool knowsOwnMacros = !facts.predefined.empty();
  for (const std::string& word : facts.plannedWords) {
    const bool isMacro = word.starts_with("-D") || word.starts_with("-U");
    if (isMacro) prefixes.push_back(word.substr(2, word.find_first_of("=(") - 2));
    knowsOwnMacros = knowsOwnMacros && isMacro;
  }
  if (!knowsOwnMacros) extend(prefixes, {"_", "linux", "unix", "i386", "WIN32", "WIN64", "WINNT"});
  return prefixes;
}

bool CompileCommand::searchesBesideEveryIncluder() const {
  return kWindows || backend == Backend::kMsvc || library != nullptr;
}

bool CompileCommand::keepsFigures() const {
  return gpu != nullptr && !given && gpu->keepsFigures(*this);
}

std::string CompileCommand::unprintedFigures(const std::string& output) const {
  return gpu != nullptr ? gpu->unprintedFigures(*this, output) : "";
}

bool treatsSourceLikeOthers(const CompileCommand& command, const std::string& source,
                            const Strings& switchWords) {
  if (!command.mayTreatSourcesDifferently()) return true;
  const Strings words = command.given ? command.given->sourceWords
                                      : command.driver->sourceWords(command.language, source);
  const std::string path = contains(words, "./" + source) ? "./" + source : source;
  Command question = command.question();
  extend(question.args, switchWords);
  const RehearsedSource rehearsed{path, words, command.given ? command.given->output : ""};
  return !command.facts.rehearsedSteps.empty() &&
         stepsWithout(switchWords, command.driver->rehearse(question, rehearsed).steps) ==
             stepsWithout(switchWords, command.facts.rehearsedSteps);
}

}  // namespace kflags
