#include "cached_compile.h"

#include "base_folder.h"
#include "delivery.h"
#include "header_folders.h"
#include "header_order.h"
#include "kflags/cache/probe_cache.h"
#include "kflags/scan/depfile.h"
#include "kflags/toolchain/toolchain.h"
#include "launched_compiler.h"
#include "uncached_check.h"
#include "wrapped_compile.h"

namespace kflags {
namespace {

using State = CompileResult::State;

// Has the file table see each file that the command's meaning rests on, so that a later change
// shows. The response files have been read by now, and the config header is about to be.
Strings watchCommandFiles(const Invocation& invocation, FileTable& files) {
  Strings paths;
  for (const auto& [path, text] : invocation.responseFiles) {
    files.status(path);
    if (tryReadFile(path) != text)
      throw Uncacheable{Launched::kUnknownInputs, path + " is being changed"};
    paths.push_back(path);
  }
  for (const std::string& path : valuesOf(invocation.parsed.arguments, Role::kForcedHeader))
    files.status(std::string(withoutLeadingDots(slashedPath(path))));
  return paths;
}

void refuseUncacheable(const CompileSetup& setup, const Invocation& invocation) {
  if (setup.command.facts.driver.empty())
    throw Uncacheable{Launched::kUnknownInputs, "kflags does not know " + invocation.compiler};
  for (const Argument& one : setup.command.allArguments()) {
    if (one.role() == Role::kUnknown)
      throw Uncacheable{Launched::kOption, one.shown() + " is an option that kflags does not know"};
    if ((one.effects & kWritesMore) != 0)
      throw Uncacheable{Launched::kOption, one.shown() + " writes further files"};
  }
  if (setup.limits.isForbidden) throw Uncacheable{Launched::kUnknownInputs, setup.limits.note};
}

// Whether the compiler would have failed in the same way without kflags's own arguments and files.
bool blamesSource(const CompileResult& failure) {
  const std::string text = failure.output.standardOutput + failure.output.standardError;
  return failure.exitCode != 0 && has(text, "error") && !has(text, scratchParent() + "/kflags-") &&
         !has(text, "No space left");
}

LaunchReport reportOn(const CompileResult& result) {
  constexpr std::array kHits = {Launched::kByNames, Launched::kByDirectives, Launched::kByText};
  if (result.state == State::kReused) return {kHits.at(static_cast<size_t>(result.tier))};
  if (result.state == State::kFailed) return {Launched::kFailed, "", result.exitCode};
  const bool wasKept = result.trace.snapshot != Digest();
  return {wasKept ? Launched::kCompiled : Launched::kUnknownInputs, result.reason};
}

}  // namespace

LaunchReport compileThroughCache(const Invocation& invocation, Cache& cache) {
  const DependencyRequest dependencies(invocation.parsed, invocation.source, invocation.output,
                                       invocation.profile.host->objectExtension());
  if (const auto& refusal = dependencies.refusal())
    throw Uncacheable{refusal->makesNoObject ? Launched::kNoCompile : Launched::kOption,
                      refusal->reason};
  const bool needsUserHeaders = !dependencies.path().empty() && dependencies.omitsSystemHeaders() &&
                                invocation.sourceKind != SourceKind::kPreprocessed;

  Strings commandFiles = watchCommandFiles(invocation, cache.files);
  LaunchedSwitches switches(invocation);
  ProbeCache probes(cache.store);
  Toolchain toolchain(cache.files.folder(), probes);
  PrecompiledHeader precompiled(invocation, cache);
  const auto askCompiler = [&] {
    Strings words = invocation.decidingWords(
        [&](const Argument& one) { return switches.covers(one) || precompiled.replaces(one); });
    extend(words, precompiled.forcingWords());
    return toolchain.givenCommand(invocation.profile, std::move(words), invocation.given());
  };
  CompileCommand command = askCompiler();
  if (std::optional<LaunchedCommand> changed = keepingPathsRelative(invocation, command.facts))
    return compileThroughCache(Invocation(std::move(*changed)), cache);
  if (command.backend == Backend::kHost &&
      !valuesOf(command.hiddenArguments, Role::kForcedHeader).empty()) {
    if (std::vector<MacroDefinition> macros =
            missingDefinitions(invocation, describedHeaders(invocation));
        !macros.empty())
      throw LacksDefinitions{std::move(macros)};
  }
  if (switches.demoteConflictingSwitches(command)) command = askCompiler();
  precompiled.find(command, switches);
  if (!precompiled.forcingWords().empty()) command = askCompiler();
  const SideFiles sideFiles(invocation, precompiled, dependencies.path(), command, cache.files);
  extend(commandFiles, precompiled.files());
  switches.addRulesOfOtherHeaders(invocation);
  if (!switches.headerPath().empty()) commandFiles.push_back(switches.headerPath());
  Strings switchWords;
  for (const Argument& one : invocation.parsed.arguments) {
    if (switches.covers(one)) extend(switchWords, one.words);
  }
  const SwitchSet switchSet = switches.switchSet(command);
  const CompileSetup setup(
      std::make_unique<LaunchedCompiler>(std::move(command), switchSet, invocation, sideFiles,
                                         std::move(commandFiles), std::move(switchWords),
                                         needsUserHeaders, switches.forbidsChanges()),
      cache.files);
  refuseUncacheable(setup, invocation);

  const auto traceKey = LocalKey<CompileTrace>::of("trace", invocation.output);
  const CompileRequest request{
      .setup = setup,
      .source = invocation.source,
      .output = "",
      .last = cache.notebook.read(traceKey),
      .launcher = {invocation.launcher.empty() ? Strings() : Strings{invocation.launcher}},
      .wantsInputs = invocation.sourceKind == SourceKind::kHeader};
  std::optional<HeaderFolders> headerFolders;
  CompileResult result = cache.units.compile(request, runProcess, [&] {
    cache.startClock();
    headerFolders.emplace(cache.store, cache.files, setup, invocation.source);
    if (sideFiles.compilesInPlace()) headerFolders->watch(std::string(parentOf(invocation.output)));
  });
  if (result.state == State::kFailed && !result.errors.empty())
    return {Launched::kFailed, "", 1, std::move(result.errors)};
  // An uncached run also tells whether a precompiled header that lacks the switches is the cause.
  if (result.state == State::kFailed &&
      (!blamesSource(result) || (precompiled.isTaken() && !describedHeaders(invocation).empty())))
    throw Uncacheable{Launched::kFailed, "it failed when kflags ran it"};
  const Strings filesRead =
      parseDepfile(decoded(result.output.dependencies, setup.command.pathEncoding()));
  if (headerFolders) headerFolders->add(filesRead);
  if (result.state == State::kReused &&
      !setGuard(result.output.bytes, switches.guard(setup.command)))
    throw Uncacheable{Launched::kFault, "the link guard of its cached object cannot be set"};
  if (result.state != State::kFailed) {
    // The rules of such a header are in no key, so a reused object is checked too.
    std::vector<Diagnostic> errors = errorsOf(checkHeadersIncludedByHand(
        invocation, headersIncludedByHand(invocation, filesRead, &cache.files)));
    extend(errors, precompiled.brokenRules());
    if (!errors.empty()) return {Launched::kFailed, "", 1, std::move(errors)};
    precompiled.remember(result, setup);
    cache.notebook.write(traceKey, result.trace);
  }
  LaunchReport report = reportOn(result);
  completeAsWrapper(invocation, cache.store, result);
  deliver(std::move(result), invocation, sideFiles, dependencies, setup);
  return report;
}

}  // namespace kflags
