// The steps of a job that run the preprocessor, to find an object that the files alone do not
// prove.
#include "unit/earlier_unit.h"
#include "unit/switch_check.h"
#include "unit/unit_job.h"

namespace kflags {
std::optional<Analysis> UnitJob::preprocess(const Runner& runner, Goal goal) {
  CompilerRun run(request_, goal, runner);
  setup_.compiler->run(run, services_.sources());
  if (!run.isOk) return std::nullopt;
  if (goal == Goal::kListDirectives && !run.passes().empty()) switchChanges_ = switchChangesIn(run);
  return Analysis::of(run, services_);
}

// False if the walks show that the two differ in code that is surely active. A macro that has
// changed there may yet leave the text alone, if another macro drops it. That is rare, so a build
// saves itself the preprocessor; but ccache would hit, so a launcher does not.
bool UnitJob::mayHaveSameCode(const UnitState& unit, const CompileRecord& record) const {
  if (setup_.limits.showsUnusedSwitches)
    return record.values == meaningOf(setup_.switches.symbols.symbols());
  if (!unit.fingerprint || !unit.wasWalked() || record.certainCode.layout == 0) return true;
  const CertainCode& code = unit.fingerprint->certainCode;
  return services_.workload == Workload::kOneUnit ? code.layout == record.certainCode.layout
                                                  : code.meaning == record.certainCode.meaning;
}

bool UnitJob::mayHaveSameText(const UnitState& unit) {
  if (!setup_.limits.textDecides) return false;
  return unit.inputs.needsText ||
         std::ranges::any_of(
             search_->index.find(unit.setId)->records, [&](const CompileRecord& one) {
               return mayHaveSameCode(unit, one) &&
                      one.checkout.judge(setup_, unit.inputs) != CheckoutProof::Verdict::kFails;
             });
}

std::optional<Analysis> UnitJob::preprocessIfWorthIt(const Runner& runner) {
  // A compiler that compiles its own text starts at once, and is stopped if the text is the same.
  const bool canBeStopped = setup_.command.compilesItsText() && !request_.isDryRun;
  bool isWorthIt =
      asksLauncher() || search_->refusedCheckout == CheckoutProof::Verdict::kHoldsIfNoPathIsUsed;
  bool needsListing = false;
  const std::vector<UnitState*> states = search_->possibleStates();
  for (const UnitState* unit : states) {
    // A dry run has to say what a compile would come to, which compares the text in any case.
    const bool isCompared =
        mayHaveSameText(*unit) || (setup_.command.compilesItsText() && setup_.limits.textDecides);
    if (!isCompared) continue;
    needsListing = needsListing || mayChangeSwitch(setup_, *unit, services_);
    isWorthIt = isWorthIt || !canBeStopped || needsListing;
  }
  isWorthIt = isWorthIt || (!canBeStopped && search_->wasCompiledWithOtherOptions());
  isWorthIt = isWorthIt || (!canBeStopped && setup_.limits.textDecides && remote_ != nullptr &&
                            services_.sharesRecords());
  if (!isWorthIt) return std::nullopt;
  return preprocess(runner, needsListing ? Goal::kListDirectives : Goal::kPreprocess);
}

// Asks the text tier. On a miss, makes the text of the latest records that lack one, and asks
// again.
std::optional<UnitJob::Hit> UnitJob::searchByText(UnitState& unit, const Runner& runner) {
  constexpr size_t kMostTextsMade = 2;
  constexpr size_t kMostRecordsTried = 8;
  if (std::optional<Hit> hit = search_->run()) return hit;
  const Digest filesId = HeaderSet::filesIdOf(unit.inputs);
  size_t tried = 0;
  for (HeaderSet& set : search_->index.sets) {
    if (set.filesId != filesId) continue;
    for (CompileRecord& record : set.records) {
      if (record.text != Digest() || (set.setupKey == setup_.key && !mayHaveSameCode(unit, record)))
        continue;
      if (++tried > kMostRecordsTried || completedRecords_.size() == kMostTextsMade)
        return std::nullopt;
      const std::optional<EarlierUnit> earlier =
          EarlierUnit::load(set, record, unit, setup_, services_);
      if (!earlier || !earlier->mayHaveTextOf(unit)) continue;
      const std::optional<TextProof> text = earlier->preprocess(runner);
      // The hash for a failure matches no real text, and keeps later jobs from trying again.
      record.text = text ? text->forMessages(search_->index.messagesOf(record)) : hashOf("no text");
      completedRecords_.emplace_back(set.id, record);
      if (std::optional<Hit> hit = search_->run()) return hit;
    }
  }
  return std::nullopt;
}

// Nothing if the unit has to be compiled.
std::optional<CompileResult> UnitJob::reuseByText(Analysis& analysis, const Runner& runner) {
  UnitState& unit = analysis.unit;
  const bool provesCheckout = search_->refusedCheckout && unit.pathUse == PathUse::kNone;
  if (!analysis.isProven || (!provesCheckout && !unit.text) ||
      std::ranges::count(search_->index.sets, analysis.set.filesId, &HeaderSet::filesId) == 0) {
    return std::nullopt;
  }
  if (std::optional<CompileResult> refusal = refuseSwitchChanges(analysis, runner)) return refusal;
  search_->pathUse = unit.pathUse;
  std::optional<Hit> hit = provesCheckout ? search_->run() : std::nullopt;
  search_->preprocessed = &unit;
  if (!hit && unit.text) hit = searchByText(unit, runner);
  search_->preprocessed = nullptr;
  if (!hit) return std::nullopt;
  if (hit->unit->setId == unit.setId) hit->unit = &unit;
  CompileResult result =
      reuse(*hit, hit->unit == &unit ? analysis.set : *search_->index.find(hit->unit->setId));
  result.trace.note = analysis.note;
  result.readsClock = analysis.hidden.clock;
  return result;
}

}  // namespace kflags
