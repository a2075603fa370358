// The steps of a job that run the compiler, and check what it has read.
#include "kflags/support/stopwatch.h"
#include "precompiled/precompiled_lines.h"
#include "unit/reuse_check.h"
#include "unit/switch_check.h"
#include "unit/unit_job.h"

namespace kflags {
namespace {

using State = CompileResult::State;

}  // namespace

bool UnitJob::asksLauncher() const {
  // -march=native would mean the other machine.
  const auto asksMachine = [](const Argument& one) { return (one.effects & kAsksMachine) != 0; };
  if (request_.launcher.mayCompileElsewhere() &&
      std::ranges::any_of(setup_.command.allArguments(), asksMachine))
    return false;
  if (request_.launcher.isJobPrefix() && setup_.limits.isInPlaceOnly) return false;
  // clang's CUDA and hipcc print their files. Their own depfile lists only the headers of the host
  // pass, so ccache or sccache could miss a change of a header that only the device reads.
  return request_.launcher.exists() && !request_.isDryRun && forbiddingNote_.empty() &&
         !setup_.compiler->isLibrary() && !setup_.command.driver->printsItsFiles();
}

std::optional<CompileResult> UnitJob::refuseSwitchChanges(const Analysis& analysis,
                                                          const Runner& runner) {
  const bool knowsNoHeaders =
      analysis.graph.files[0].spellings.empty() && setup_.compiler->needsSwitchCheck();
  const bool mayChange = knowsNoHeaders || mayChangeSwitch(setup_, analysis.unit, services_);
  const bool mayFreeze = knowsNoHeaders ? !setup_.switches.symbols.runTime.all.empty()
                                        : mayFreezeSwitch(setup_, analysis.unit);
  std::optional<std::vector<Diagnostic>> frozen = analysis.frozenSwitches;
  if ((mayChange && !switchChanges_) || (mayFreeze && !frozen)) {
    CompilerRun listing(request_, Goal::kListDirectives, runner);
    setup_.compiler->run(listing, services_.sources());
    if (!listing.isOk || listing.passes().empty())
      throw Error(strf("cannot preprocess {}: {}", request_.source, listing.messages));
    if (mayChange) switchChanges_ = switchChangesIn(listing);
    if (mayFreeze) frozen = frozenSwitchesIn(listing);
  }
  std::vector<Diagnostic> errors = switchChanges_.value_or(std::vector<Diagnostic>());
  if (frozen) extend(errors, std::move(*frozen));
  if (errors.empty()) return std::nullopt;
  return CompileResult{.state = State::kFailed, .errors = std::move(errors)};
}

// A launcher such as ccache does not watch where headers were looked for, nor all of nvcc's
// programs, so its key gets kflags's own. Its answer counts only if it rests on the same files.
std::unique_ptr<CompilerRun> UnitJob::askLauncher(const Analysis& analysis, const Runner& runner) {
  if (!asksLauncher() || !analysis.isProven || analysis.unit.inputs.needsText) return nullptr;
  auto run = std::make_unique<CompilerRun>(request_, Goal::kCompile, runner);
  run->launcherKey = digestOf(setup_.key, analysis.set.id);
  run->knownInputs = &analysis.unit.inputs;
  setup_.compiler->run(*run, services_.sources());
  launcherFault_ = run->launcherFault;
  // The other machine may lack memory or space, so a failure counts only if it happens here too.
  if (request_.launcher.isJobPrefix() && !run->isOk) return nullptr;
  const auto wasListed = [&](const IncludeGraph::File& file) {
    return std::ranges::any_of(run->dependencies, [&](const std::string& path) {
      return contains(file.spellings, path) ||
             services_.files.status(path) == services_.files.status(file.spellings.at(0));
    });
  };
  const bool isSure = !run->isOk || std::ranges::all_of(analysis.graph.files, wasListed);
  return isSure ? std::move(run) : nullptr;
}

// Nothing if the unit has to be compiled plainly after all.
std::optional<CompileResult> UnitJob::runWithPrecompiled(std::optional<Analysis> preprocessed,
                                                         const Runner& runner) {
  const Stopwatch watch;
  const std::unique_ptr<CompilerRun> run =
      request_.precompiled->compile(request_, services_, runner);
  if (!run) return std::nullopt;
  const int64_t took = watch.milliseconds();
  Analysis analysis = analyseCompile(*run, std::move(preprocessed), runner);
  if (!request_.precompiled->holdsFor(analysis)) return std::nullopt;
  if (request_.verifiesReuse && !analysis.hidden.clock) {
    if (std::optional<Diagnostic> error = checkPrecompiled(*run, services_.sources()))
      return CompileResult{.state = State::kFailed, .errors = {std::move(*error)}};
  }
  CompileResult result = accept(*run, analysis, took, runner);
  result.usedPrecompiled = true;
  return result;
}

CompileResult UnitJob::compileAfterMiss(std::optional<Analysis> preprocessed,
                                        const Runner& runner) {
  if (!request_.precompiled) return runCompiler(std::move(preprocessed), runner);
  const Stopwatch watch;
  if (std::optional<CompileResult> result = runWithPrecompiled(preprocessed, runner))
    return std::move(*result);
  const int64_t wasted = watch.milliseconds();
  CompileResult result = runCompiler(std::move(preprocessed), runner);
  result.wastedMilliseconds = wasted;
  return result;
}

CompileResult UnitJob::runCompiler(std::optional<Analysis> preprocessed, const Runner& runner) {
  const Stopwatch watch;
  std::unique_ptr<CompilerRun> run = preprocessed ? askLauncher(*preprocessed, runner) : nullptr;
  std::optional<CompileResult> textHit;
  if (!run) {
    run = std::make_unique<CompilerRun>(request_, Goal::kCompile, runner);
    if (setup_.command.compilesItsText() && setup_.limits.textDecides) {
      run->onPreprocessed = [&] {
        textHit = reuseByText(preprocessed.emplace(Analysis::of(*run, services_)), runner);
        return textHit.has_value();
      };
    }
    setup_.compiler->run(*run, services_.sources());
  }
  if (textHit) return std::move(*textHit);
  const int64_t took = watch.milliseconds();
  if (!run->isOk) {
    setup_.compiler->finishOutput(*run, {}, services_.sources());
    return {.state = State::kFailed,
            .messages = std::move(run->messages),
            .errors = std::move(run->errors),
            .output = std::move(run->output),
            .exitCode = run->exitCode,
            .hasRemovedOutput = run->hasRemovedOutput,
            .hasRemovedDependencies = run->hasRemovedDependencies};
  }

  Analysis analysis = analyseCompile(*run, std::move(preprocessed), runner);
  return accept(*run, analysis, took, runner);
}

// For a compile that has succeeded.
CompileResult UnitJob::accept(CompilerRun& run, Analysis& analysis, int64_t milliseconds,
                              const Runner& runner) {
  if (analysis.hidden.quotedFile && !run.messages.empty())
    analysis.ruleOutCaching(
        "its warnings may quote a file that a #line names, so it was not cached");
  if (std::optional<CompileResult> refusal = refuseSwitchChanges(analysis, runner)) return *refusal;
  setup_.compiler->finishOutput(run, analysis.graph, services_.sources());
  return keep(run, analysis, static_cast<uint64_t>(milliseconds) + 1);
}

Analysis UnitJob::analyseCompile(const CompilerRun& run, std::optional<Analysis> preprocessed,
                                 const Runner& runner) {
  // Behind a wrapper, the preprocessor may have seen another unit than the compiler.
  if (preprocessed &&
      (run.launcherKey != Digest() || preprocessed->listedFiles == run.dependencies)) {
    preprocessed->confirm(setup_, services_);
    return std::move(*preprocessed);
  }
  Analysis analysis = Analysis::of(run, services_);
  // Only the text can tell whether such a unit is still the same. A text that is made now could
  // have a later time than the object, so a unit that reads the clock gets its text next time.
  if (analysis.isProven && analysis.unit.inputs.needsText && !analysis.hidden.clock &&
      !analysis.unit.text && setup_.limits.textDecides) {
    const bool needsListing = mayChangeSwitch(setup_, analysis.unit, services_);
    std::optional<Analysis> again =
        preprocess(runner, needsListing ? Goal::kListDirectives : Goal::kPreprocess);
    if (again && again->isProven && again->set.id == analysis.set.id) return std::move(*again);
  }
  return analysis;
}

CompileResult UnitJob::keep(CompilerRun& run, const Analysis& analysis, uint64_t milliseconds) {
  const bool isCached = analysis.isProven && forbiddingNote_.empty();
  CompileResult result{.state = State::kCompiled,
                       .content = hashOf(run.output.bytes),
                       .messages = run.messages,
                       .reason = explain(analysis.note),
                       .isProven = isCached && restsOnFilesAlone(analysis.unit),
                       .trace = {setup_.description, {}, analysis.note}};
  if (!launcherFault_.empty()) {
    result.errors.emplace_back(Location(),
                               strf("some units are compiled here, and not through {}",
                                    fileName(request_.launcher.words[0])),
                               launcherFault_, Severity::kWarning);
  }
  if (result.content != request_.present && !setup_.limits.isInPlaceOnly &&
      !request_.output.empty())
    writeFile(request_.output, run.output.bytes);
  if (isCached) {
    const std::string messages = setup_.placeholders.portableMessages(run.messages);
    CompileRecord record = search_->recordOf(analysis.unit, messages);
    record.object = result.content;
    if (request_.wantsInputs) result.inputs = analysis.unit.inputs;
    record.checkout.noteFoldersIn(run.output.bytes, setup_, analysis.unit.inputs);
    for (const FurtherOutput& file : run.output.furtherOutputs)
      record.checkout.noteFoldersIn(file.bytes, setup_, analysis.unit.inputs);
    if (!setup_.limits.isInPlaceOnly) {
      run.output = std::move(run.output).portable(setup_.placeholders);
      record.output = services_.store.add(run.output);
      run.output = std::move(run.output).located(setup_.placeholders);
    }
    UnitIndex addition = UnitIndex::of(analysis.set, record,
                                       analysis.unit.symbolsRead.value_or(SymbolsRead()), messages);
    addition.milliseconds = milliseconds;
    result.trace.snapshot = remember(addition, analysis.unit, RecordSource::kJustMade);
  }
  if (request_.output.empty()) result.output = std::move(run.output);
  return result;
}

}  // namespace kflags
