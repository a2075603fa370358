#include "compile.h"

#include <chrono>
#include <utility>

#include "explain.h"

namespace kflags {
namespace {

using State = StepResult::State;

Digest valueKey(const Digest& inputs, const std::vector<Symbol>& symbols) {
  return digestOf("values", inputs, meaningOf(symbols));
}
Digest textKey(const Digest& inputs, const Digest& text) { return digestOf("text", inputs, text); }
Digest latestKey(const Digest& inputs) { return digestOf("latest", inputs); }

}  // namespace

CompileStep::CompileStep(Workspace& workspace, const Unit& unit)
    : workspace_(workspace),
      session_(workspace.session),
      unit_(unit),
      recipe_(workspace.recipes[unit.profile]),
      key_(digestOf("unit", recipe_.key, unit.source,
                    recipe_.hasSideOutputs
                        ? joinPath(session_.project.folder, joinPath(workspace.folder, unit.output))
                        : "")) {}

bool CompileStep::findOutcome(
    const std::function<bool(const Analysis&, const Outcome&, const Digest&)>& accept) {
  const InputStore::Index index = session_.inputs.index(key_);
  lastMilliseconds_ = index.milliseconds;
  currentInputs_.reset();
  changedInput_.clear();
  for (const Digest& id : index.ids) {
    std::optional<Inputs> inputs = session_.inputs.load(id);
    if (!inputs) continue;
    if (const auto change = session_.inputs.whatChanged(*inputs, workspace_.generated)) {
      if (changedInput_.empty()) changedInput_ = *change;
      continue;
    }
    Analysis known;
    known.reads = readsOf(workspace_, recipe_, *inputs, id);
    known.inputs = std::move(*inputs);
    known.id = id;
    const Digest key = valueKey(id, workspace_.symbols.select(known.reads));
    const std::optional<Outcome> outcome = session_.cache.load<Outcome>(key);
    if (outcome && accept(known, *outcome, key)) return true;
    if (!currentInputs_) {
      currentInputs_ = id;
      wantedOutcome_ = key;
    }
  }
  return false;
}

bool CompileStep::reuse() {
  return findOutcome([&](const Analysis& /*known*/, const Outcome& outcome, const Digest& key) {
    return adopt(outcome, key);
  });
}

std::optional<Analysis> CompileStep::recall() {
  std::optional<Analysis> found;
  findOutcome([&](const Analysis& known, const Outcome& /*outcome*/, const Digest& /*key*/) {
    found = known;
    return true;
  });
  return found;
}

bool CompileStep::adopt(const Outcome& outcome, const Digest& key) {
  if (recipe_.hasSideOutputs && !workspace_.outputs.holds(unit_.output, outcome.content))
    return false;
  const Workspace::Restored restored = workspace_.restore(unit_.output, outcome.content);
  if (restored == Workspace::Restored::kNo) return false;
  if (restored == Workspace::Restored::kFromCache) {
    session_.progress.replay(
        replaceAll(outcome.messages, InputStore::kGenerated, workspace_.generated));
  }
  result_ = {State::kReused, outcome.content};
  if (session_.request.measures) result_.messages = outcome.messages;
  recordHistory(key);
  return true;
}

void CompileStep::run() {
  // Another job may have made, or be making, the same object. Until this unit's files are known,
  // that is any job of the same unit.
  std::shared_ptr<void> claim;
  for (Digest held;;) {
    const Digest wanted = currentInputs_ ? wantedOutcome_ : key_;
    if (wanted == held) break;
    claim.reset();
    claim = session_.claims.claim(held = wanted);
    if (reuse()) {
      session_.progress.skipped();
      return;
    }
  }

  // nvcc starts at once, and is stopped if its text turns out the same. That wastes a few
  // milliseconds, where preprocessing first would repeat a tenth of each compile.
  const bool mayReuse = currentInputs_ && recipe_.textDecides;
  const bool dryRun = session_.request.dryRun;
  const bool startAtOnce =
      mayReuse && !dryRun && recipe_.usesNvcc() && session_.request.launcher.empty();
  std::optional<Analysis> known;
  if (mayReuse && !startAtOnce) {
    session_.progress.starting(workspace_.label("preprocess", unit_.source));
    Invocation preprocess(workspace_, unit_, Goal::kPreprocess);
    if (preprocess.run().ok() &&
        reuseByText(known.emplace(analyse(workspace_, unit_, key_, preprocess))))
      return;
  }
  if (dryRun) {
    result_ = {State::kRan, {}, explain()};
  } else {
    compile(std::move(known), startAtOnce);
  }
}

std::optional<Outcome> CompileStep::latestOutcome(const Digest& inputs) const {
  const std::optional<Digest> key = session_.cache.load<Digest>(latestKey(inputs));
  return key ? session_.cache.load<Outcome>(*key) : std::nullopt;
}

// True if the step is over: reused, or failed.
bool CompileStep::reuseByText(const Analysis& analysis) {
  if (!analysis.settled || !analysis.text) return false;
  std::optional<Outcome> same;
  if (const auto key = session_.cache.load<Digest>(textKey(analysis.id, *analysis.text))) {
    same = session_.cache.load<Outcome>(*key);
  }
  if (std::optional<Outcome> latest = same ? std::nullopt : latestOutcome(analysis.id);
      latest && !latest->textIsKnown) {
    const std::optional<std::string> header = session_.cache.get(latest->header);
    if (!header) return false;
    Invocation earlier(workspace_, unit_, Goal::kPreprocess);
    earlier.useHeader(*header, latest->early);
    const std::optional<Digest> text =
        earlier.run().ok() ? digestText(earlier, latest->symbols) : std::nullopt;
    if (!text || session_.inputs.changedDuringBuild(analysis.inputs, workspace_.generated))
      return false;
    session_.cache.put(textKey(analysis.id, *text), encode(valueKey(analysis.id, latest->symbols)));
    if (text == analysis.text) same = std::move(latest);
  }
  if (!same) return false;
  if (changesSwitch(analysis)) return true;
  if (!adopt(*same, {})) return false;
  remember(analysis, same->content, same->messages, 0);
  session_.progress.finished(workspace_.label("unchanged", unit_.source), "", "");
  return true;
}

// Fails the step if so.
bool CompileStep::changesSwitch(const Analysis& analysis) {
  if (!analysis.mayChangeSwitch || std::exchange(checkedChanges_, true)) return false;
  const std::vector<Diagnostic> errors = findSwitchChanges(workspace_, unit_);
  if (errors.empty()) return false;
  session_.progress.failed(workspace_.label("compile", unit_.source), "");
  for (const Diagnostic& error : errors) session_.progress.report(error);
  result_ = {State::kFailed};
  return true;
}

void CompileStep::compile(std::optional<Analysis> early, bool mayReuse) {
  const std::string what = workspace_.label("compile", unit_.source);
  session_.progress.starting(what);
  const auto start = std::chrono::steady_clock::now();
  Invocation invocation(workspace_, unit_, Goal::kCompile);
  if (changedInput_ == InputStore::kSearchChanged) invocation.markSearchChanged();
  const auto isUnchanged = [&] {
    return reuseByText(early.emplace(analyse(workspace_, unit_, key_, invocation)));
  };
  const ProcessResult& process = mayReuse ? invocation.run(isUnchanged) : invocation.run();
  if (result_.state != State::kPending) return;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;

  const std::optional<std::string> bytes = process.ok() ? invocation.output() : std::nullopt;
  if (!bytes) {
    session_.progress.failed(what, invocation.failure());
    result_ = {State::kFailed};
    return;
  }
  Analysis analysis = early ? std::move(*early) : analyse(workspace_, unit_, key_, invocation);
  if (early && session_.inputs.changedDuringBuild(analysis.inputs, workspace_.generated))
    analysis.settled = false;
  if (changesSwitch(analysis)) return;

  result_ = {State::kRan, hashOf(*bytes), explain(), analysis.settled};
  if (session_.request.measures) result_.messages = process.output;
  workspace_.outputs.write(unit_.output, *bytes);
  recordHistory({});
  if (analysis.settled) {
    session_.cache.add(*bytes);
    remember(
        analysis, result_.content,
        replaceAll(process.output, workspace_.generated + "/", strf("{}/", InputStore::kGenerated)),
        static_cast<uint64_t>(took.count()) + 1);
  }
  session_.progress.finished(what, result_.reason, process.output);
}

void CompileStep::remember(const Analysis& analysis, const Digest& content,
                           const std::string& messages, uint64_t milliseconds) {
  const Outcome outcome{analysis.id,
                        workspace_.symbols.select(analysis.reads),
                        content,
                        messages,
                        workspace_.header,
                        recipe_.early,
                        analysis.text.has_value()};
  const Digest key = valueKey(analysis.id, outcome.symbols);
  session_.cache.put(key, encode(outcome));
  session_.cache.put(latestKey(analysis.id), encode(key));
  if (analysis.text) session_.cache.put(textKey(analysis.id, *analysis.text), encode(key));
  session_.inputs.remember(key_, analysis.inputs, milliseconds);
  recordHistory(key);
}

void CompileStep::recordHistory(const Digest& outcome) {
  workspace_.outputs.record(
      {unit_.output, recipe_.compiler, recipe_.command, recipe_.environment, outcome});
}

std::string CompileStep::explain() const {
  const std::optional<UnitHistory> history = workspace_.outputs.historyOf(unit_.output);
  if (history) {
    if (std::optional<std::string> change = changedRecipe(*history, recipe_)) return *change;
  }
  std::optional<Outcome> before =
      history ? session_.cache.load<Outcome>(history->outcome) : std::nullopt;
  if (!before && currentInputs_) before = latestOutcome(*currentInputs_);
  Strings reasons;
  if (const std::optional<Inputs> inputs =
          before ? session_.inputs.load(before->inputs) : std::nullopt) {
    // The files are read again, so a switch that is new to the manifest shows too.
    const std::optional<std::string> change =
        session_.inputs.whatChanged(*inputs, workspace_.generated);
    if (change) return *change;
    reasons = changedSwitches(before->symbols, workspace_.symbols.select(readsOf(
                                                   workspace_, recipe_, *inputs, before->inputs)));
    extend(reasons, removedSwitches(before->symbols, workspace_.symbols.symbols));
  }
  if (!reasons.empty()) return join(reasons, ", ");
  if (!before && !changedInput_.empty()) return changedInput_;
  return history || before ? "its object is not in the cache"
                           : "not built before with these options";
}

uint64_t CompileStep::expectedMilliseconds() const {
  if (lastMilliseconds_ > 0) return lastMilliseconds_;
  const uint64_t bytes = session_.files.status(unit_.source).size;
  return recipe_.usesNvcc() ? 700 + bytes / 30
                            : 300 + bytes / 60;  // Rough, and only their order counts.
}

}  // namespace kflags
