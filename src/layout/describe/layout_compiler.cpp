#include "describe/layout_compiler.h"

#include "describe/unit_reader.h"

namespace kflags {
namespace {

// The cache takes each `.ii` in the scratch folder itself for a pass that it may compare.
std::string objectOf(const CompilerRun& run) { return run.scratch / "kept/unit.o"; }

bool namesOptimisationMacro(std::string_view text) {
  if (std::ranges::none_of(kOptimisationMacros,
                           [&](std::string_view macro) { return has(text, macro); }))
    return false;
  Lexer lexer(text);
  Token token = lexer.next();
  while (token.kind != Token::Kind::kEnd && !contains(kOptimisationMacros, token.text))
    token = lexer.next();
  return token.isWord();
}

bool mayTestOptimisation(const CompilerRun& run) {
  const CompileSetup& setup = run.request.setup;
  return std::ranges::any_of(run.dependencies, [&](const std::string& path) {
    return setup.folders.ownerOf(path) == Owner::kProject &&
           namesOptimisationMacro(tryReadFile(joinPath(setup.command.folder, path)).value_or(""));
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
  process.environment.emplace_back(kStoppedClock);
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

void LayoutCompiler::runWithFallback(CompilerRun& run) const {
  // The text of an unoptimised compile proves nothing for a unit that tests for optimisation.
  if (run.onPreprocessed)
    run.onPreprocessed = [&run, compareText = run.onPreprocessed] {
      return !mayTestOptimisation(run) && compareText();
    };
  runOnce(run);
  if (run.goal != Goal::kCompile || command.isUnoptimised()) return;
  // A run that the cache has stopped is neither good nor bad.
  if (run.isOk ? !mayTestOptimisation(run) : run.exitCode == 0) return;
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
