#include "unit_job.h"

#include <utility>

#include "symbol_changes.h"

namespace kflags {
namespace {

using State = CompileResult::State;

// Where a unit may ask for any header, equal files and symbols do not make an equal object.
Digest recordKey(const Analysis& analysis, const std::vector<Symbol>& symbols) {
  return digestOf("values", analysis.id, meaningOf(symbols),
                  analysis.inputs.hasUnknownNames ? analysis.text.value_or(Digest()) : Digest());
}
Digest textKey(const Digest& inputs, const Digest& text) { return digestOf("text", inputs, text); }
Digest latestKey(const Digest& inputs) { return digestOf("latest", inputs); }

}  // namespace

UnitJob::UnitJob(const CompileRequest& request, InputStore& inputs, Scanner& scanner)
    : analyser(request.setup, inputs, scanner),
      request_(request),
      setup_(request.setup),
      symbols_(setup_.switches.symbols),
      inputs_(inputs),
      store_(inputs.store()),
      scanner_(scanner),
      key_(digestOf("unit", setup_.key, request.source,
                    setup_.limits.isInPlaceOnly ? request.output : "")) {}

bool UnitJob::findRecord(const Accept& accept) {
  currentInputs_.reset();
  changedInput_.clear();
  if (setup_.limits.isForbidden) return false;
  const InputStore::Index index = inputs_.index(key_);
  lastMilliseconds_ = index.milliseconds;
  for (const Digest& id : index.ids) {
    std::optional<Inputs> inputs = inputs_.load(id);
    if (!inputs) continue;
    if (const auto change = inputs_.whatChanged(*inputs, setup_.switches.folder)) {
      if (changedInput_.empty()) changedInput_ = *change;
      continue;
    }
    Analysis known;
    known.reads = analyser.readsOf(*inputs, id);
    known.inputs = std::move(*inputs);
    known.id = id;
    const Digest key = recordKey(known, symbols_.select(known.reads));
    const std::optional<CompileRecord> record = store_.load<CompileRecord>(key);
    if (record && accept(known, *record, key)) return true;
    if (!currentInputs_) {
      currentInputs_ = id;
      wantedRecord_ = key;
    }
  }
  return false;
}

std::optional<CompileResult> UnitJob::reuseByNames() {
  std::optional<CompileResult> result;
  findRecord([&](const Analysis& /*known*/, const CompileRecord& record, const Digest& key) {
    return (result = adopt(record, key)).has_value();
  });
  return result;
}

Lookup UnitJob::lookUp() {
  Lookup lookup{reuseByNames(), key_, lastMilliseconds_};
  if (lookup.expectedMilliseconds == 0) {
    const uint64_t bytes = inputs_.files().status(request_.source).size;
    lookup.expectedMilliseconds =
        setup_.command.compilesItsText() ? 700 + bytes / 30 : 300 + bytes / 60;
  }
  return lookup;
}

std::optional<Analysis> UnitJob::recall() {
  std::optional<Analysis> found;
  findRecord([&](const Analysis& known, const CompileRecord& /*record*/, const Digest& /*key*/) {
    found = known;
    return true;
  });
  return found;
}

std::optional<Analysis> UnitJob::preprocess(const Runner& runner) {
  CompilerRun run(request_, Goal::kPreprocess, runner);
  const bool isLibrary = setup_.command.library != nullptr;
  if (!(isLibrary ? run.runInProcess(scanner_, inputs_.files()) : run.run()).ok())
    return std::nullopt;
  return analyser.analyse(key_, run);
}

std::optional<CompileResult> UnitJob::adopt(const CompileRecord& record, const Digest& key) {
  if (request_.present == record.content) {
    store_.touch(record.content);
  } else {
    const std::optional<std::string> bytes =
        setup_.limits.isInPlaceOnly ? std::nullopt : store_.get(record.content);
    if (!bytes) return std::nullopt;
    if (!request_.isDryRun) writeFile(request_.output, *bytes);
  }
  return CompileResult{
      .state = State::kReused,
      .content = record.content,
      .messages = replaceAll(record.messages, InputStore::kGenerated, setup_.switches.folder),
      .isProven = true,
      .trace = {setup_.description, key, request_.last ? request_.last->note : ""}};
}

CompileResult UnitJob::finish(Claims& claims, const Runner& runner) {
  // Another job may have made, or be making, the same object. Until this unit's files are known,
  // that is any job of the same unit.
  std::shared_ptr<void> claim;
  for (Digest held;;) {
    if (std::optional<CompileResult> result = reuseByNames()) return *result;
    const Digest wanted = currentInputs_ ? wantedRecord_ : key_;
    if (wanted == held) break;
    claim.reset();
    claim = claims.claim(held = wanted);
  }
  inputs_.files().pin(std::string(parentOf(request_.source)));

  // A compiler that compiles its text starts at once, and is stopped if that turns out the same.
  // This wastes a few milliseconds, where preprocessing first would repeat a tenth of each compile.
  const bool mayReuse = currentInputs_ && setup_.limits.textDecides;
  const bool startsAtOnce = mayReuse && !request_.isDryRun && setup_.command.compilesItsText() &&
                            request_.launcher.empty();
  const std::optional<Analysis> known =
      mayReuse && !startsAtOnce ? preprocess(runner) : std::nullopt;
  if (std::optional<CompileResult> result = known ? reuseByText(*known, runner) : std::nullopt)
    return *result;
  if (!request_.isDryRun) return compile(known, startsAtOnce, runner);
  return {.state = State::kCompiled, .reason = explain(request_.last ? request_.last->note : "")};
}

std::optional<CompileRecord> UnitJob::latestRecord(const Digest& inputs) const {
  const std::optional<Digest> key = store_.load<Digest>(latestKey(inputs));
  return key ? store_.load<CompileRecord>(*key) : std::nullopt;
}

// Makes the text of the latest compile of these files, if that kept none.
std::optional<CompileRecord> UnitJob::latestIfSameText(const Analysis& analysis,
                                                       const Runner& runner) {
  std::optional<CompileRecord> latest = latestRecord(analysis.id);
  const std::optional<std::string> header =
      latest && !latest->textIsKnown ? store_.get(latest->header) : std::nullopt;
  if (!latest || !header) return std::nullopt;
  CompilerRun earlier(request_, Goal::kPreprocess, runner);
  earlier.useHeader(*header, latest->switchOptions);
  const std::optional<Digest> text =
      earlier.run().ok() ? analyser.digestText(earlier, latest->symbols) : std::nullopt;
  if (!text || !analyser.isStillSettled(analysis.inputs)) return std::nullopt;
  store_.put(textKey(analysis.id, *text), encode(recordKey(analysis, latest->symbols)));
  return text == analysis.text ? latest : std::nullopt;
}

// Nothing if the unit has to be compiled.
std::optional<CompileResult> UnitJob::reuseByText(const Analysis& analysis, const Runner& runner) {
  if (!analysis.isProven || !analysis.text) return std::nullopt;
  const std::optional<Digest> key = store_.load<Digest>(textKey(analysis.id, *analysis.text));
  std::optional<CompileRecord> same = key ? store_.load<CompileRecord>(*key) : std::nullopt;
  if (!same) same = latestIfSameText(analysis, runner);
  if (!same) return std::nullopt;
  if (std::optional<CompileResult> refusal = refuseSwitchChanges(analysis, runner)) return refusal;
  std::optional<CompileResult> result = adopt(*same, {});
  if (!result) return std::nullopt;
  result->state = State::kUnchanged;
  result->isProven = !analysis.inputs.hasUnknownNames;
  result->trace.record = remember(analysis, same->content, same->messages, 0);
  result->trace.note = analysis.note;
  return result;
}

std::optional<CompileResult> UnitJob::refuseSwitchChanges(const Analysis& analysis,
                                                          const Runner& runner) {
  // A compile by a library checks that itself.
  if (!analysis.mayChangeSwitch || setup_.command.library != nullptr ||
      std::exchange(checkedChanges_, true)) {
    return std::nullopt;
  }
  CompilerRun listing(request_, Goal::kListDirectives, runner);
  if (!listing.run().ok() || listing.passes().empty())
    throw Error(strf("cannot preprocess {}: {}", request_.source, listing.failure()));
  std::vector<Diagnostic> errors = analyser.switchChanges(listing);
  if (errors.empty()) return std::nullopt;
  return CompileResult{.state = State::kFailed, .errors = std::move(errors)};
}

CompileResult UnitJob::compile(std::optional<Analysis> early, bool mayStop, const Runner& runner) {
  const auto start = std::chrono::steady_clock::now();
  CompilerRun run(request_, Goal::kCompile, runner);
  if (changedInput_ == InputStore::kSearchChanged || setup_.limits.isForbidden ||
      (request_.last && !request_.last->note.empty())) {
    run.distrustLauncher();
  }
  std::optional<CompileResult> sooner;
  const auto isUnchanged = [&] {
    return (sooner = reuseByText(early.emplace(analyser.analyse(key_, run)), runner)).has_value();
  };
  const ProcessResult& process = setup_.command.library != nullptr
                                     ? run.runInProcess(scanner_, inputs_.files())
                                 : mayStop ? run.run(isUnchanged)
                                           : run.run();
  if (sooner) return *sooner;
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  const std::optional<std::string> bytes = process.ok() ? run.output() : std::nullopt;
  if (!bytes) return {.state = State::kFailed, .messages = run.failure()};

  Analysis analysis = early ? *early : analyser.analyse(key_, run);
  if (early && !analyser.isStillSettled(analysis.inputs)) analysis.isProven = false;
  if (std::optional<CompileResult> refusal = refuseSwitchChanges(analysis, runner)) return *refusal;
  // The text cannot be made later, when other headers may exist.
  if (analysis.inputs.hasUnknownNames && analysis.isProven && !early && !analysis.text &&
      setup_.limits.textDecides) {
    const std::optional<Analysis> again = preprocess(runner);
    if (again && again->isProven && again->id == analysis.id) analysis.text = again->text;
  }

  CompileResult result{.state = State::kCompiled,
                       .content = hashOf(*bytes),
                       .messages = process.output,
                       .reason = explain(analysis.note),
                       .isProven = analysis.isProven && !analysis.inputs.hasUnknownNames,
                       .trace = {setup_.description, {}, analysis.note}};
  if (result.content != request_.present && !setup_.limits.isInPlaceOnly)
    writeFile(request_.output, *bytes);
  if (result.isProven || (analysis.isProven && analysis.text)) {
    if (!setup_.limits.isInPlaceOnly) store_.add(*bytes);
    const std::string messages = replaceAll(process.output, setup_.switches.folder + "/",
                                            strf("{}/", InputStore::kGenerated));
    result.trace.record =
        remember(analysis, result.content, messages, static_cast<uint64_t>(took.count()) + 1);
  }
  return result;
}

Digest UnitJob::remember(const Analysis& analysis, const Digest& content,
                         const std::string& messages, uint64_t milliseconds) {
  const CompileRecord record{analysis.id,
                             symbols_.select(analysis.reads),
                             content,
                             messages,
                             analysis.text ? Digest() : store_.add(setup_.switches.headerText),
                             setup_.switchOptions,
                             analysis.text.has_value()};
  const Digest key = recordKey(analysis, record.symbols);
  store_.put(key, encode(record));
  store_.put(latestKey(analysis.id), encode(key));
  if (analysis.text) store_.put(textKey(analysis.id, *analysis.text), encode(key));
  inputs_.remember(key_, analysis.inputs, milliseconds);
  return key;
}

std::string UnitJob::explain(const std::string& note) {
  const std::string& limit = setup_.limits.isForbidden || note.empty() ? setup_.limits.note : note;
  std::string reason = whatChanged();
  if (reason.empty() && !request_.last) reason = "not built before with these options";
  if (reason.empty() && limit.empty()) reason = "its object is not in the cache";
  return withNote(reason, limit);
}

// Since the last compile of this output, or else the latest of these files. Empty if unknown.
std::string UnitJob::whatChanged() {
  const std::optional<CompileTrace>& last = request_.last;
  if (auto change = last ? setup_.description.changeFrom(last->setup) : std::nullopt)
    return *change;
  std::optional<CompileRecord> before =
      last ? store_.load<CompileRecord>(last->record) : std::nullopt;
  if (!before && currentInputs_) before = latestRecord(*currentInputs_);
  if (!before) return changedInput_;
  Strings reasons;
  if (const std::optional<Inputs> inputs = inputs_.load(before->inputs)) {
    if (auto change = inputs_.whatChanged(*inputs, setup_.switches.folder)) return *change;
    // The files are read again, so a switch that is new to the manifest shows too.
    reasons = changedSwitches(before->symbols,
                              symbols_.select(analyser.readsOf(*inputs, before->inputs)));
    extend(reasons, removedSwitches(before->symbols, symbols_.symbols()));
  }
  return reasons.empty() && !last ? "its object is not in the cache" : join(reasons, ", ");
}

}  // namespace kflags
