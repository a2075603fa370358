#include "describe/layout_compiler.h"

#include "describe/unit_reader.h"

namespace kflags {
namespace {

// The cache takes each `.ii` in the scratch folder itself for a pass that it may compare.
std::string objectOf(const CompilerRun& run) { return run.scratch / "kept/unit.o"; }

bool mayTestOptimisation(const CompilerRun& run) {
  const CompileSetup& setup = run.request.setup;
  return std::ranges::any_of(run.dependencies, [&](const std::string& path) {
    if (setup.folders.ownerOf(path) == Owner::kInstalled) return false;
    const std::string text = tryReadFile(joinPath(setup.command.folder, path)).value_or("");
    return std::ranges::any_of(kOptimisationMacros,
                               [&](std::string_view macro) { return has(text, macro); });
  });
}

}  // namespace

Strings DescribingCompiler::start(Goal goal) const {
  if (!switches.header.empty()) return Compiler::start(goal);
  Strings words = command.start(goal);
  extend(words, dialectOf(command.backend).forceIncludes(command.forcedHeaders()));
  return words;
}

void DescribingCompiler::prepare(const CompilerRun& run, Command& process, CompileJob& job) const {
  extend(process.environment, command.driver->variables());
  extend(process.environment, variables_);
  job.sourceWords = command.driver->sourceWords(command.language, job.source);
  if (run.goal != Goal::kCompile) return;
  process.args = describingCommand(command, process.args, optimisation_);
  job.output = objectOf(run);
  job.keepsText = command.compilesItsText();
  makeFolders(std::string(parentOf(job.output)));
}

std::vector<KeptPass> DescribingCompiler::passesOf(const CompilerRun& run) const {
  return keptPasses(command, run.scratch.path(), objectOf(run));
}

UnitLayouts DescribingCompiler::layoutsOf(const CompilerRun& run) {
  return readUnitLayouts(run.request.setup, run.scratch.path(), objectOf(run));
}

void LayoutCompiler::runAside(CompilerRun& run) const {
  runOnce(run);
  // A run that the cache has stopped is neither good nor bad.
  const bool needsOptimisation = run.isOk ? mayTestOptimisation(run) : run.exitCode != 0;
  if (run.goal != Goal::kCompile || !needsOptimisation) return;
  run.onPreprocessed = nullptr;
  asBuilt.runOnce(run);
}

void LayoutCompiler::finishOutput(CompilerRun& run, const IncludeGraph& /*includes*/,
                                  const Sources& /*sources*/) const {
  if (!run.isOk) return;
  run.output = {.bytes = encode(layoutsOf(run))};
  run.messages.clear();
}

void LayoutCompiler::restrictReuse(ReuseLimits& limits) const {
  if (!variables_.empty()) limits.forbid("its command sets " + variables_[0]);
}

void LayoutCompiler::describe(Description& description, const Checkout& /*checkout*/) const {
  description.addDigest("the form of its layouts", digestOf(kUnitLayoutsVersion));
}

}  // namespace kflags
