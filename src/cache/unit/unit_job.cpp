// The steps of a job that read and write the store.
#include "unit/unit_job.h"

#include "precompiled/precompiled_lines.h"

namespace kflags {
namespace {

// Whether the unit's latest compile has printed messages.
bool hasWarned(const UnitIndex& index) {
  return !index.sets.empty() && !index.sets[0].records.empty() &&
         !index.messagesOf(index.sets[0].records[0]).empty();
}

}  // namespace

UnitJob::UnitJob(const CompileRequest& request, UnitServices& services)
    : request_(request),
      setup_(request.setup),
      services_(services),
      key_(ShareableKey<UnitIndex>::of("unit", setup_.unitKey,
                                       setup_.checkout.folders.portable(request.source),
                                       setup_.limits.isInPlaceOnly ? request.output : "")) {
  if (setup_.limits.isForbidden) {
    forbiddingNote_ = setup_.limits.note;
  } else if (!setup_.compiler->treatsLikeOthers(request.source)) {
    forbiddingNote_ =
        "the compiler's wrapper treats it unlike other sources, so it is never reused";
  } else if (!setup_.limits.isInPlaceOnly) {
    remote_ = services_.remote;
  }
}

bool UnitJob::restsOnFilesAlone(const UnitState& unit) const {
  return !unit.inputs.needsText && !setup_.command.mayTreatSourcesDifferently();
}

void UnitJob::startSearch(UnitIndex index, IndexSearch::Adopter adopt) {
  search_ = std::make_unique<IndexSearch>(setup_, services_, std::move(index), std::move(adopt));
}

UnitIndex UnitJob::localIndex() const {
  return forbiddingNote_.empty() ? services_.store.load(key_).value_or(UnitIndex()) : UnitIndex();
}

std::optional<CompileResult> UnitJob::searchIn(UnitIndex index) {
  startSearch(std::move(index), [this](const CompileRecord& record) { return adopt(record); });
  const std::optional<Hit> hit = search_->run();
  return hit ? std::optional(reuse(*hit, *search_->index.find(hit->unit->setId))) : std::nullopt;
}

// The server is asked only after a local miss.
std::optional<CompileResult> UnitJob::searchStore() {
  searchesServersIndex_ = false;
  if (std::optional<CompileResult> result = searchIn(localIndex())) return result;
  std::optional<UnitIndex> fetched = remote_ != nullptr ? remote_->index(key_) : std::nullopt;
  if (!fetched) return std::nullopt;
  searchesServersIndex_ = true;
  UnitIndex both = std::move(search_->index);
  both.merge(std::move(*fetched));
  return searchIn(std::move(both));
}

bool UnitJob::adopt(const CompileRecord& record) {
  if (request_.present == record.object) {
    services_.store.touch(record.output);
    return true;
  }
  std::optional<CompileOutput> output =
      setup_.limits.isInPlaceOnly ? std::nullopt : services_.store.load(record.output);
  if (!output && remote_ != nullptr)
    output = remote_->output(record.output, search_->index.milliseconds);
  if (output) output = std::move(*output).located(setup_.placeholders);
  if (!output || !setup_.compiler->canUse(*output)) return false;
  if (!request_.isDryRun && !request_.output.empty()) writeFile(request_.output, output->bytes);
  adopted_ = std::move(*output);
  return true;
}

// A new record lets the first tier find the object next time. Without a scan, the unit is taken to
// read every symbol. A scan pays only if units share it, and if this table of symbols recurs.
UnitIndex UnitJob::indexOfReuse(const Hit& hit, const HeaderSet& set) {
  UnitState& unit = *hit.unit;
  const SymbolTable& symbols = setup_.switches.symbols;
  if (services_.workload == Workload::kManyUnits &&
      std::ranges::count(search_->index.symbolSets, symbols.namesKey(), &SymbolsRead::namesKey) > 0)
    search_->symbolsReadBy(unit);
  if (!unit.symbolsRead) unit.symbolsRead = {symbols.namesKey(), symbols.all()};
  const std::string messages = search_->index.messagesOf(*hit.record);
  CompileRecord record = search_->recordOf(unit, messages);
  record.object = hit.record->object;
  record.output = hit.record->output;
  if (hit.record->checkout.isFromHere(setup_)) record.checkout = hit.record->checkout;
  record.checkout.foldersInOutput = hit.record->checkout.foldersInOutput;
  record.checkout.pathUse = std::max(hit.record->checkout.pathUse, search_->pathUse);
  if (record.contents == hit.record->contents && !unit.text) record.text = hit.record->text;
  UnitIndex addition = UnitIndex::of(set, record, *unit.symbolsRead, messages);
  addition.milliseconds = search_->index.milliseconds;
  return addition;
}

CompileResult UnitJob::reuse(const Hit& hit, const HeaderSet& set) {
  const UnitState& unit = *hit.unit;
  Digest snapshot = UnitSnapshot::keyOf(unit.setId, *hit.record).digest;
  if (!hit.needsNoNewRecord) {
    snapshot = remember(indexOfReuse(hit, set), unit, RecordSource::kLocalCache);
  } else if (searchesServersIndex_ || (remote_ != nullptr && remote_->writes())) {
    const UnitIndex used = search_->index.partWith(set, *hit.record);
    if (searchesServersIndex_ && !localIndex().hasAllOf(used)) {
      remember(used, unit, RecordSource::kServer);
    } else {
      remote_->share(key_, used, RecordSource::kLocalCache);
    }
  }
  return {.state = CompileResult::State::kReused,
          .tier = hit.tier,
          .content = hit.record->object,
          .messages = setup_.placeholders.located(search_->index.messagesOf(*hit.record)),
          .isProven = restsOnFilesAlone(unit),
          .trace = {setup_.description, snapshot, request_.last ? request_.last->note : ""},
          .inputs = request_.wantsInputs ? std::optional(unit.inputs) : std::nullopt,
          .output = std::move(adopted_)};
}

// Adds an index with one record to the store's, and returns the key of its snapshot.
Digest UnitJob::remember(const UnitIndex& addition, const UnitState& unit, RecordSource source) {
  const HeaderSet& set = addition.sets.at(0);
  const LocalKey<UnitSnapshot> snapshot = UnitSnapshot::keyOf(set.id, set.records.at(0));
  const UnitSnapshot state(unit, setup_);
  const bool wasCompiled = source == RecordSource::kJustMade;
  services_.store.save(snapshot, state);
  if (!state.command.empty()) {
    keepConfigHeader(setup_, services_.store);
    if (wasCompiled || !search_->wasCompiled(unit))
      keepSources(unit.inputs, setup_, services_.store);
  }
  // Other jobs and processes may have added records since the search. Of two processes that write
  // at the same moment, one loses its record, which costs only a miss.
  const std::shared_ptr<void> claim = services_.claims.claim(digestOf("index", key_.digest));
  const bool canSkipReload =
      services_.workload == Workload::kOneUnit && !wasCompiled && !searchesServersIndex_;
  UnitIndex index = canSkipReload ? search_->index : localIndex();
  for (const auto& [setId, completed] : completedRecords_) index.addText(setId, completed);
  index.add(addition);
  services_.store.save(key_, index);
  if (remote_ != nullptr) remote_->share(key_, addition, source);
  return snapshot.digest;
}

Lookup UnitJob::lookUp() {
  Lookup lookup{searchStore(), key_.digest, search_->index.milliseconds};
  if (lookup.expectedMilliseconds == 0) {
    const uint64_t bytes = services_.files.status(request_.source).size;
    lookup.expectedMilliseconds =
        setup_.command.compilesItsText() ? 700 + bytes / 30 : 300 + bytes / 60;
  }
  // A unit that has warned is likely to warn again, and would then be compiled twice.
  if (!lookup.result && request_.wantsOpenings && forbiddingNote_.empty() &&
      !request_.launcher.exists() && !hasWarned(search_->index)) {
    for (const Opening& opening : openingsOf(request_, services_))
      lookup.openings.push_back(opening.key);
  }
  return lookup;
}

// Equal for jobs that would make the same object. Until the unit's files are known, that is any
// job of the same unit.
Digest UnitJob::wantedObject() {
  for (UnitState* unit : search_->possibleStates()) {
    if (search_->wasCompiled(*unit))
      return digestOf(key_.digest, unit->setId, unit->contents,
                      search_->valuesOf(search_->symbolsReadBy(*unit)));
  }
  return key_.digest;
}

CompileResult UnitJob::compile(const Runner& runner, const std::function<void()>& onMiss) {
  // Another job of this process may be making the same object, so this one waits and looks again.
  std::shared_ptr<void> claim;
  for (Digest held;;) {
    if (std::optional<CompileResult> result = searchStore()) return std::move(*result);
    const Digest wanted = services_.workload == Workload::kManyUnits ? wantedObject() : held;
    if (wanted == held) break;
    claim.reset();
    claim = services_.claims.claim(held = wanted);
  }
  if (onMiss) onMiss();
  services_.pinFoldersOf(request_);

  std::optional<Analysis> preprocessed = preprocessIfWorthIt(runner);
  if (std::optional<CompileResult> result =
          preprocessed ? reuseByText(*preprocessed, runner) : std::nullopt)
    return std::move(*result);
  if (!request_.isDryRun) return compileAfterMiss(std::move(preprocessed), runner);
  return {.state = CompileResult::State::kCompiled,
          .reason = explain(request_.last ? request_.last->note : "")};
}

std::string UnitJob::explain(const std::string& note) {
  std::string limit = !forbiddingNote_.empty() ? forbiddingNote_
                      : !note.empty()          ? note
                                               : setup_.limits.note;
  for (const UnitState* unit :
       limit.empty() ? search_->possibleStates() : std::vector<UnitState*>()) {
    if (limit.empty() && unit->fingerprint && !unit->wasWalked())
      limit = unit->fingerprint->obstacle + ", so its directives could not decide";
  }
  std::string reason = setup_.placeholders.located(changesSince(request_.last, *search_));
  if (search_->refusedCheckout) reason = "its object may hold the path of another checkout";
  if (reason.empty() && !request_.last && search_->latestSet() == nullptr)
    reason = "not built before with these options";
  if (reason.empty() && limit.empty() && searchesServersIndex_)
    reason = differenceFromServer(*search_);
  if (reason.empty() && limit.empty()) reason = "its object is not in the cache";
  return withNote(reason, limit);
}

}  // namespace kflags
