// The steps that run a compiler.
#include "unit_job.h"

#include "symbol_changes.h"

namespace kflags {
namespace {

using State = CompileResult::State;

}  // namespace

UnitJob::UnitJob(const CompileRequest& request, UnitCache& cache)
    : analyser(request.setup, cache.inputs_, cache.scanner_, cache.toolchainScans_,
               cache.directives_),
      request_(request),
      setup_(request.setup),
      cache_(cache),
      inputs_(cache.inputs_),
      records_(request, inputs_, analyser) {}

std::optional<Analysis> UnitJob::preprocess(const Runner& runner, Goal goal) {
  CompilerRun run(request_, goal, runner);
  const bool isLibrary = setup_.command.library != nullptr;
  if (!(isLibrary ? run.runInProcess(cache_.scanner_, inputs_.files()) : run.run()).ok())
    return std::nullopt;
  if (goal == Goal::kListDirectives && !run.passes().empty())
    switchChanges_ = analyser.switchChanges(run);
  return analyser.analyse(records_.key(), run);
}

CompileResult UnitJob::finish(const Runner& runner) {
  // Another job may have made, or be making, the same object. Until this unit's files are known,
  // that is any job of the same unit.
  std::shared_ptr<void> claim;
  for (Digest held;;) {
    if (std::optional<CompileResult> result = reuseWithoutProcess()) return *result;
    const Digest wanted = search_.currentInputs ? search_.wantedRecord : records_.key();
    if (wanted == held) break;
    claim.reset();
    claim = cache_.claims_.claim(held = wanted);
  }
  inputs_.files().pin(std::string(parentOf(request_.source)));

  const bool leavesText = setup_.command.compilesItsText() && request_.launcher.empty();
  const bool hasEarlierText = search_.currentInputs || (leavesText && setup_.textOutlastsEdits() &&
                                                        !search_.walkedShapes.empty());
  const bool mayReuse =
      setup_.limits.textDecides && hasEarlierText && (leavesText || search_.textMayBeSame);
  // A compiler that compiles its text starts at once, and is stopped if that turns out the same.
  // This wastes a few milliseconds, where preprocessing first would repeat a tenth of each compile.
  const bool startsAtOnce = mayReuse && leavesText && !request_.isDryRun && !search_.needsListing;
  const std::optional<Analysis> known =
      mayReuse && !startsAtOnce
          ? preprocess(runner, search_.needsListing ? Goal::kListDirectives : Goal::kPreprocess)
          : std::nullopt;
  if (std::optional<CompileResult> result = known ? reuseByText(*known, runner) : std::nullopt)
    return *result;
  if (!request_.isDryRun) return compile(known, startsAtOnce, runner);
  return {.state = State::kCompiled, .reason = explain(request_.last ? request_.last->note : "")};
}

// Nothing if the unit has to be compiled.
std::optional<CompileResult> UnitJob::reuseByText(const Analysis& analysis, const Runner& runner) {
  const std::optional<CompileRecord> same =
      analysis.isProven ? records_.byText(analysis) : std::nullopt;
  if (!same) return std::nullopt;
  if (std::optional<CompileResult> refusal = refuseSwitchChanges(analysis, runner)) return refusal;
  std::optional<CompileResult> result = adopt(*same, {});
  if (!result) return std::nullopt;
  result->state = State::kUnchanged;
  result->isProven = !analysis.inputs.hasUnknownNames;
  result->trace.record = records_.remember(analysis, same->content, same->messages, 0);
  result->trace.note = analysis.note;
  return result;
}

std::optional<CompileResult> UnitJob::refuseSwitchChanges(const Analysis& analysis,
                                                          const Runner& runner) {
  // A compile by a library checks that itself.
  if (!analysis.mayChangeSwitch || setup_.command.library != nullptr) return std::nullopt;
  if (!switchChanges_) {
    CompilerRun listing(request_, Goal::kListDirectives, runner);
    if (!listing.run().ok() || listing.passes().empty())
      throw Error(strf("cannot preprocess {}: {}", request_.source, listing.failure()));
    switchChanges_ = analyser.switchChanges(listing);
  }
  if (switchChanges_->empty()) return std::nullopt;
  return CompileResult{.state = State::kFailed, .errors = *switchChanges_};
}

CompileResult UnitJob::compile(std::optional<Analysis> early, bool mayStop, const Runner& runner) {
  const auto start = std::chrono::steady_clock::now();
  CompilerRun run(request_, Goal::kCompile, runner);
  if (search_.changedInput == InputStore::kSearchChanged || setup_.limits.isForbidden ||
      (request_.last && !request_.last->note.empty())) {
    run.distrustLauncher();
  }
  std::optional<CompileResult> sooner;
  const auto isUnchanged = [&] {
    sooner = reuseByText(early.emplace(analyser.analyse(records_.key(), run)), runner);
    return sooner.has_value();
  };
  const ProcessResult& process = setup_.command.library != nullptr
                                     ? run.runInProcess(cache_.scanner_, inputs_.files())
                                 : mayStop ? run.run(isUnchanged)
                                           : run.run();
  if (sooner) return *sooner;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  std::optional<std::string> bytes = process.ok() ? run.output() : std::nullopt;
  Transcript transcript = setup_.command.given ? run.transcript() : Transcript();
  if (!bytes) return {.state = State::kFailed, .messages = run.failure(), .transcript = transcript};
  if (setup_.command.given) {
    transcript.product = std::move(*bytes);
    bytes = encode(transcript);
  }

  Analysis analysis = early ? *early : analyser.analyse(records_.key(), run);
  if (early && !analyser.isStillSettled(analysis.inputs)) analysis.isProven = false;
  // Only its text can tell whether such a unit is still the same.
  if (analysis.inputs.hasUnknownNames && analysis.isProven && !early && !analysis.text &&
      setup_.limits.textDecides) {
    const std::optional<Analysis> again =
        preprocess(runner, analysis.mayChangeSwitch ? Goal::kListDirectives : Goal::kPreprocess);
    if (again && again->isProven && again->id == analysis.id) analysis.text = again->text;
  }
  if (std::optional<CompileResult> refusal = refuseSwitchChanges(analysis, runner)) return *refusal;

  CompileResult result{.state = State::kCompiled,
                       .content = hashOf(*bytes),
                       .messages = process.output,
                       .reason = explain(analysis.note),
                       .isProven = analysis.isProven && !analysis.inputs.hasUnknownNames,
                       .trace = {setup_.description, {}, analysis.note},
                       .transcript = std::move(transcript)};
  if (result.content != request_.present && !setup_.limits.isInPlaceOnly && !setup_.command.given)
    writeFile(request_.output, *bytes);
  if (result.isProven || (analysis.isProven && analysis.text)) {
    if (!setup_.limits.isInPlaceOnly) inputs_.store().add(*bytes);
    if (const auto& figures = run.figures())
      inputs_.store().put(UnitCache::figuresKey(result.content), *figures);
    const std::string messages = replaceAll(process.output, setup_.switches.folder + "/",
                                            strf("{}/", InputStore::kGenerated));
    result.trace.record = records_.remember(analysis, result.content, messages,
                                            static_cast<uint64_t>(took.count()) + 1);
  }
  return result;
}

std::string UnitJob::explain(const std::string& note) {
  std::string limit = setup_.limits.isForbidden || note.empty() ? setup_.limits.note : note;
  if (limit.empty() && !search_.obstacle.empty())
    limit = search_.obstacle + ", so its directives could not decide";
  std::string reason = whatChanged();
  if (reason.empty() && !request_.last) reason = "not built before with these options";
  if (reason.empty() && limit.empty()) reason = "its object is not in the cache";
  return withNote(reason, limit);
}

// Since the last compile of this output, or else the nearest of these files. Empty if unknown.
std::string UnitJob::whatChanged() {
  const std::optional<CompileTrace>& last = request_.last;
  if (auto change = last ? setup_.description.changeFrom(last->setup) : std::nullopt)
    return *change;
  std::optional<CompileRecord> before = last ? records_.load(last->record) : std::nullopt;
  if (!before && search_.currentInputs) before = records_.nearest(*search_.currentInputs);
  if (!before) return search_.changedInput;
  const SymbolTable& symbols = setup_.switches.symbols;
  Strings reasons;
  if (const std::optional<Inputs> inputs = inputs_.load(before->inputs)) {
    if (auto change = inputs_.whatChanged(*inputs, setup_.switches.folder)) return *change;
    // The files are read again, so a switch that is new to the manifest shows too.
    reasons =
        changedSwitches(before->symbols, symbols.select(analyser.readsOf(*inputs, before->inputs)));
    extend(reasons, removedSwitches(before->symbols, symbols.symbols()));
  }
  return reasons.empty() && !last ? "its object is not in the cache" : join(reasons, ", ");
}

}  // namespace kflags
