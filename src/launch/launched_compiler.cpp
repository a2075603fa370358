#include "launched_compiler.h"

#include "kflags/cache/unit_cache.h"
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
                                   const Invocation& invocation, Strings files, Strings switchWords,
                                   bool needsUserHeaders, bool forbidsChanges)
    : ProcessCompiler(std::move(compileCommand), switchSet, {}),
      invocation_(invocation),
      files_(std::move(files)),
      switchWords_(std::move(switchWords)),
      needsUserHeaders_(needsUserHeaders),
      forbidsChanges_(forbidsChanges),
      colorOption_(colorOptionFor(invocation.parsed)) {}

Strings LaunchedCompiler::start(Goal goal) const {
  Strings args = invocation_.wrapper;
  extend(args, invocation_.given(goal).start);
  if (!colorOption_.empty()) args.push_back(colorOption_);
  return args;
}

void LaunchedCompiler::prepare(const CompilerRun& run, Command& process, CompileJob& job) const {
  process.streams = Streams::kApart;
  job.owner = invocation_.output;
  // Empty files stand for those of an earlier compile, to show whether a failure removes them.
  if (run.goal != Goal::kCompile) return;
  for (const std::string& path : {job.output, run.scratch / kDepfile}) appendToFile(path, "");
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

void LaunchedCompiler::finishOutput(CompilerRun& run, const IncludeGraph& includes,
                                    const Sources& sources) const {
  CompileOutput& output = run.output;
  if (run.isOk && output.bytes.empty()) throw Uncacheable{Launched::kFailed, "it wrote no object"};
  if (output.dependencies.empty()) return;
  output.userDependencies = withoutSystemHeaders(output.dependencies, includes);
  if (canUse(output)) return;
  CompilerRun listing(run.request, Goal::kListUserHeaders, run.runner);
  this->run(listing, sources);
  output.userDependencies = std::move(listing.output.dependencies);
  if (run.isOk && !canUse(output))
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
    if (one.role() == Role::kForcedHeader && invocation_.parsed.isCarried(one))
      limits.directivesDecide = limits.textDecides = false;
  }
}

void LaunchedCompiler::describe(Description& description, const Checkout& checkout) const {
  // Such an object exports a name that has to be its own. Two objects of one source may meet in a
  // link, and so may those of two equal sources in two folders.
  const bool exportsName =
      command.isRelocatable() || (command.gpu != nullptr && command.gpu->namesEachObject());
  description.addWords("its output", {exportsName ? checkout.nameOf(invocation_.output) : ""});
}

}  // namespace kflags
