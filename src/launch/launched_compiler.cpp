#include "launched_compiler.h"

#include <utility>

#include "kflags/cache/unit_cache.h"
#include "kflags/scan/depfile.h"
#include "kflags/toolchain/gpu_driver.h"
#include "user_headers.h"

namespace kflags {
namespace {

std::string colorOptionFor(const ParsedCommand& parsed) {
  const auto choosesColors = [](const Argument& one) {
    return one.words[0].starts_with("-f") && has(one.words[0], "color");
  };
  const bool getsColors = parsed.tool == Tool::kGcc && terminalWidth(Stream::kErr) > 0 &&
                          std::ranges::none_of(parsed.arguments, choosesColors);
  return getsColors ? "-fdiagnostics-color=always" : "";
}

}  // namespace

LaunchedCompiler::LaunchedCompiler(CompileCommand compileCommand, const SwitchSet& switchSet,
                                   const Invocation& invocation, const SideFiles& sideFiles,
                                   Strings files, Strings switchWords, bool needsUserHeaders,
                                   bool forbidsChanges)
    : ProcessCompiler(std::move(compileCommand), switchSet, {}),
      invocation_(invocation),
      sideFiles_(sideFiles),
      files_(std::move(files)),
      switchWords_(std::move(switchWords)),
      needsUserHeaders_(needsUserHeaders),
      forbidsChanges_(forbidsChanges),
      colorOption_(colorOptionFor(invocation.parsed)) {}

Strings LaunchedCompiler::start(Goal goal) const {
  Strings args = invocation_.wrapper;
  extend(args, sideFiles_.precompiled.commandFor(goal));
  if (!colorOption_.empty()) args.push_back(colorOption_);
  return args;
}

void LaunchedCompiler::prepare(const CompilerRun& run, Command& process, CompileJob& job) const {
  process.streams = Streams::kApart;
  job.owner = invocation_.output;
  job.modeWords = invocation_.modeWords;
  job.listsHeaders = invocation_.sourceKind != SourceKind::kPreprocessed;
  if (run.goal != Goal::kCompile) return;
  // Empty files stand for those of an earlier compile, to show whether a failure removes them.
  for (const std::string& path : {job.output, run.scratch / kDepfile}) appendToFile(path, "");
  if (sideFiles_.compilesInPlace()) job.output = invocation_.output;
}

// A command that the object records has to run word for word, so the preprocessor lists its files.
void LaunchedCompiler::complete(const CompilerRun& run, const CompileJob& job,
                                Command& process) const {
  if (run.goal != Goal::kCompile || !sideFiles_.recordsCommand())
    return ProcessCompiler::complete(run, job, process);
  CompileJob listing = job;
  listing.goal = Goal::kPreprocess;
  process.args = start(listing.goal);
  ProcessCompiler::complete(run, listing, process);
  run.runner(process, {});
  process.args = invocation_.wrapper;
  process.args.push_back(invocation_.compiler);
  extend(process.args, invocation_.parsed.words);
}

void LaunchedCompiler::collect(CompilerRun& run, const ProcessResult& printed) const {
  const std::optional<std::string> listing = tryReadFile(run.scratch / kDepfile);
  run.hasRemovedDependencies = !listing;
  run.output = {.standardOutput = printed.output,
                .standardError = printed.errors,
                .dependencies = listing.value_or("")};
  run.dependencyList = digestOf(
      listedWords(run.request.setup.placeholders.portableListing(run.output.dependencies)));
}

void LaunchedCompiler::addUnlistedFiles(CompilerRun& run) const {
  if (sideFiles_.modules) ModuleFolder::refuseIfUsed(run.output.dependencies);
  if (invocation_.sourceKind == SourceKind::kPreprocessed) run.dependencies = {invocation_.source};
  if (!sideFiles_.precompiled.isTaken() || run.dependencies.empty()) return;
  // A compile and a run of the preprocessor list other parts of a precompiled header's files, and
  // in another order.
  Strings all = std::exchange(run.dependencies, {invocation_.source});
  extend(all, sideFiles_.precompiled.headers());
  sortUnique(all);
  run.dependencyList = digestOf(all);
  extend(run.dependencies, std::move(all));
}

bool LaunchedCompiler::canUse(const CompileOutput& output) const {
  return hasListsOf(output) && sideFiles_.canUse(output);
}

void LaunchedCompiler::finishOutput(CompilerRun& run, const IncludeGraph& includes,
                                    const Sources& sources) const {
  CompileOutput& output = run.output;
  if (run.isOk && output.bytes.empty() && invocation_.writesOutput)
    throw Uncacheable{Launched::kFailed, "it wrote no object"};
  if (run.isOk) sideFiles_.collect(output);
  if (output.dependencies.empty()) return;
  output.userDependencies = withoutSystemHeaders(output.dependencies, includes);
  if (hasListsOf(output)) return;
  CompilerRun listing(run.request, Goal::kListUserHeaders, run.runner);
  this->run(listing, sources);
  output.userDependencies = std::move(listing.output.dependencies);
  if (run.isOk && !hasListsOf(output))
    throw Uncacheable{Launched::kUnknownInputs, "the compiler does not list its own headers apart"};
}

// Such a wrapper has to get the very command, whereas a miss would give it another output.
bool LaunchedCompiler::treatsLikeOthers(const std::string& source) const {
  if (treatsSourceLikeOthers(command, source, switchWords_)) return true;
  throw Uncacheable{Launched::kUnknownInputs,
                    "the compiler's wrapper treats it unlike other commands"};
}

void LaunchedCompiler::restrictReuse(ReuseLimits& limits) const {
  for (const Argument& one : invocation_.parsed.arguments) {
    // A header that is forced through another tool comes at another place among the forced headers.
    if (one.role() == Role::kForcedHeader && invocation_.parsed.isCarried(one) &&
        !sideFiles_.precompiled.isTaken())
      limits.directivesDecide = limits.textDecides = false;
  }
  // The walk knows the macros and the lexer the comments of C and C++ alone.
  if (invocation_.sourceKind != SourceKind::kCode) limits.directivesDecide = false;
  if (invocation_.sourceKind == SourceKind::kAssembly) limits.hidesNames = true;
  if (invocation_.showsEverything) limits.directivesDecide = limits.textDecides = false;
  sideFiles_.restrictReuse(limits);
}

void LaunchedCompiler::describe(Description& description, const Checkout& checkout) const {
  description.addWords("further options", invocation_.unprobedWords(command.facts));
  sideFiles_.describe(description);
  // Such an object exports a name that has to be its own. Two objects of one source may meet in a
  // link, and so may those of two equal sources in two folders.
  const bool exportsName =
      command.isRelocatable() || (command.gpu != nullptr && command.gpu->namesEachObject());
  description.addWords("its output", {exportsName ? checkout.nameOf(invocation_.output) : ""});
}

}  // namespace kflags
