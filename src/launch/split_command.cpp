#include "split_command.h"

#include "kflags/cache/probe_cache.h"
#include "kflags/toolchain/argument_meaning.h"
#include "kflags/toolchain/dependency_request.h"
#include "kflags/toolchain/foreign_command.h"
#include "kflags/toolchain/toolchain.h"
#include "launched_sources.h"

namespace kflags {
namespace {

bool compilesOnly(const ParsedCommand& parsed) {
  return std::ranges::any_of(parsed.arguments, [&](const Argument& one) {
    return one.role() == Role::kMode || one.role() == Role::kProduct || isDeviceCompileOption(one);
  });
}

[[noreturn]] void refuseSplit(const ParsedCommand& parsed, const std::string& why) {
  if (compilesOnly(parsed))
    throw Uncacheable{Launched::kSeveralSources, "it has several sources, and " + why};
  throw Uncacheable{Launched::kNoCompile, "it compiles and links, and " + why};
}

bool isOwnInput(const ParsedCommand& parsed, const Argument& one) {
  return one.role() == Role::kInput && !parsed.isCarried(one);
}

// The files that a compile writes beside its object have other names in a command that links, and
// link-time optimisation lets the object's name into the program.
bool dependsOnSplit(const Argument& one) {
  constexpr Effects kHarmless = kRecordsFolder | kKeepsUnused | kChangesText | kChangesLexing |
                                kReadsPath | kAsksMachine | kForDeviceLink | kRecordsLines |
                                kReadsComments | kJudgesMacros | kWarnsOfUndefined |
                                kRejectsNvccCode | kDescribesOutput | kChangesMath;
  return !isForLinker(one) && (one.role() == Role::kUnknown || (one.effects & ~kHarmless) != 0 ||
                               one.name.starts_with("-flto") || one.name.starts_with("-foffload") ||
                               one.name.ends_with("lto") || one.name == "-H");
}

void refuseArguments(const ParsedCommand& parsed, const std::vector<Argument>& arguments) {
  if (const auto found = std::ranges::find_if(arguments, dependsOnSplit); found != arguments.end())
    refuseSplit(parsed, strf("{} may do something else in a plain compile", found->shown()));
}

// The argument of each source. All other inputs must be for the linker.
std::vector<const Argument*> sourceArguments(const LaunchedCommand& command,
                                             const std::vector<LaunchedSource>& sources) {
  const ParsedCommand& parsed = command.parsed;
  // g++ does without its library if -x says that all the sources are C.
  for (const std::string& language : valuesOf(parsed.arguments, Role::kLanguage)) {
    if ((language != "none" && !languageNamed(language)) ||
        (language == "c" && has(fileName(command.compiler), "++")))
      refuseSplit(parsed, "has -x " + language);
  }
  std::vector<const Argument*> found;
  for (const Argument& one : parsed.arguments) {
    if (namesStandardInput(parsed, one)) refuseSplit(parsed, "reads standard input");
    if (!isOwnInput(parsed, one)) continue;
    const bool isSource =
        found.size() < sources.size() && sources[found.size()].path == slashedPath(one.value);
    const bool isLinked =
        isOneOf(extensionOf(one.value), ".o .obj .lo .a .so") || has(fileName(one.value), ".so.");
    if (isSource && parsed.words[one.first] != one.value)
      refuseSplit(parsed, "names a source in a response file");
    if (isSource) {
      found.push_back(&one);
    } else if (!isLinked || compilesOnly(parsed) || !statusOf(one.value).isFile()) {
      refuseSplit(parsed, one.value + " is neither a source nor a library or object to link");
    }
  }
  return found;
}

// The options that give a compile the dependency file of the command that also links.
Strings dependencyOptions(const ParsedCommand& parsed, const std::vector<LaunchedSource>& sources) {
  Strings names;
  for (const Argument& one : parsed.arguments) {
    if (one.role() != Role::kDependencies) continue;
    if (parsed.isCarried(one)) refuseSplit(parsed, one.shown() + " goes to another tool");
    names.push_back(one.name);
  }
  const auto hasAny = [&](std::string_view wanted) {
    return std::ranges::any_of(names, [&](const std::string& one) { return isOneOf(one, wanted); });
  };
  const bool namesFile = hasAny("-MF --dependency-output");
  if (names.empty() || (compilesOnly(parsed) && !namesFile)) return {};
  const Strings outputs = valuesOf(parsed.arguments, Role::kOutput);
  if (sources.size() > 1 || outputs.size() != 1)
    refuseSplit(parsed, "compilers differ on its dependency file");
  const DependencyRequest request(parsed, sources[0].path, outputs[0], ".o");
  if (request.refusal()) refuseSplit(parsed, request.refusal()->reason);
  Strings options;
  if (!namesFile) options = {"-MF", request.path()};
  if (!hasAny("-MT -MQ --dependency-target-name"))
    extend(options, {parsed.tool == Tool::kNvcc ? "-MT" : "-MQ", outputs[0]});
  return options;
}

// Refuses a wrapper or a configuration that may tell the parts from the whole. Returns whether the
// compiler is clang.
bool checkCompiler(const LaunchedCommand& whole, const Invocation& part, Store& store) {
  ProbeCache probes(store);
  Toolchain toolchain(currentFolder(), probes);
  const auto isMacro = [&](const Argument& one) {
    return (one.role() == Role::kDefine || one.role() == Role::kUndefine) &&
           !part.parsed.isCarried(one);
  };
  const CompileCommand command =
      toolchain.givenCommand(part.profile, part.decidingWords(isMacro), part.given());
  const CompilerFacts& facts = command.facts;
  if (facts.driver.empty() || command.mayTreatSourcesDifferently() || !whole.wrapper.empty() ||
      (facts.readsConfiguration && facts.gccVersion > 0))
    refuseSplit(whole.parsed, "a wrapper or a specs file may treat a plain compile otherwise");
  refuseArguments(whole.parsed, command.hiddenArguments);
  const bool isNvcc = command.backend == Backend::kNvcc;
  if (!compilesOnly(whole.parsed) &&
      (command.isRelocatable() || (command.gpu != nullptr && !isNvcc)))
    refuseSplit(whole.parsed, "its device code depends on the link");
  return !isNvcc && facts.clangVersion > 0;
}

// Each part would repeat what the compiler's driver has to say about the command.
void refuseDriverMessages(const LaunchedCommand& command) {
  Strings words = {command.compiler, command.parsed.tool == Tool::kNvcc ? "--dryrun" : "-###"};
  extend(words, command.parsed.words);
  const ProcessResult plan = runProcess({words, "", {"LC_ALL=C"}});
  const auto isSaid = [&](const char* mark) { return has(plan.output, mark); };
  if (!plan.ok() ||
      std::ranges::any_of(std::array{"warning:", "warning :", "error:", "note:"}, isSaid))
    refuseSplit(command.parsed, "the compiler warns of its arguments");
}

}  // namespace

bool needsSplit(const LaunchedCommand& command) {
  const ParsedCommand& parsed = command.parsed;
  if (hasMsvcHost(command.backend) || onlyPreprocesses(parsed)) return false;
  const std::vector<LaunchedSource> sources = launchedSources(parsed);
  // A header is precompiled, and not linked, even without -c.
  const auto isCode = [](const LaunchedSource& one) {
    return languageNamed(one.language).has_value();
  };
  return sources.size() > (compilesOnly(parsed) ? 1 : 0) && std::ranges::all_of(sources, isCode);
}

SplitCommand::SplitCommand(const LaunchedCommand& command, Store& store)
    : stopsAtFailure(command.parsed.tool == Tool::kNvcc) {
  const ParsedCommand& parsed = command.parsed;
  const bool links = !compilesOnly(parsed);
  const std::vector<LaunchedSource> sources = launchedSources(parsed);
  // A configure script has hundreds of these, and is quicker without the cache.
  if (stemOf(sources[0].path) == "conftest") refuseSplit(parsed, "is a test of configure");
  if (links && (command.backend == Backend::kHip || has(command.compiler, "nvcc_wrapper")))
    refuseSplit(parsed, "its device code depends on the link");
  if (!links && !valuesOf(parsed.arguments, Role::kOutput).empty())
    refuseSplit(parsed, "names one output");
  refuseArguments(parsed, parsed.arguments);
  const std::vector<const Argument*> places = sourceArguments(command, sources);

  Strings options = parsed.without([&](const Argument& one) {
    return isOwnInput(parsed, one) || (links && isForLinker(one)) ||
           (!parsed.isCarried(one) &&
            (one.role() == Role::kLanguage || one.role() == Role::kOutput));
  });
  extend(options, dependencyOptions(parsed, sources));
  if (links) objects_.emplace(scratchParent());
  ParsedCommand linked = parsed;
  std::vector<Strings> parts;
  for (size_t i = 0; i < sources.size(); ++i) {
    Strings& part = parts.emplace_back(options);
    if (links) {
      const std::string object = *objects_ / strf("{}.o", i);
      linked.words[places[i]->first] = object;
      extend(part, {"-c", "-o", object});
    }
    extend(part, sources[i].words);
  }

  // clang would warn of the options that only the other part uses.
  const auto finished = [&](Strings words, bool isClang) {
    if (isClang) words.insert(words.begin(), "-Qunused-arguments");
    return LaunchedCommand(command.withArguments(words));
  };
  bool isClang = false;
  for (const Strings& part : parts) {
    isClang = checkCompiler(command, Invocation(finished(part, false)), store);
    compiles.push_back(finished(part, isClang && links));
  }
  refuseDriverMessages(command);
  if (!links) return;
  link = finished(linked.without([&](const Argument& one) {
    return !linked.isCarried(one) &&
           (one.role() == Role::kLanguage || one.role() == Role::kDependencies);
  }),
                  isClang);
}

}  // namespace kflags
