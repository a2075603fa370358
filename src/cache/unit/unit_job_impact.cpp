// The steps of a job for `diff --impact`, which leave the store as it is.
#include "unit/unit_job.h"

namespace kflags {

UnitJob::Outcome UnitJob::imagineCompile(const Runner& runner) {
  // A compile that the store remembers spares the preprocessor.
  startSearch(services_.store.load(key_).value_or(UnitIndex()),
              [](const CompileRecord&) { return true; });
  const std::optional<Hit> hit = search_->run();
  std::optional<Analysis> analysis = hit ? std::nullopt : preprocess(runner, Goal::kPreprocess);
  if (!hit && !analysis) return {.obstacle = "it does not preprocess on the first side"};
  if (analysis && !analysis->isProven) return {.obstacle = analysis->note};

  UnitState& unit = analysis ? analysis->unit : *hit.value().unit;
  const std::string messages =
      hit ? search_->index.messagesOf(*hit->record) : unit.preprocessorMessages;
  if (hit) unit.fingerprint = services_.walks.walk(setup_, unit.inputs);
  const SymbolsRead read = search_->symbolsReadBy(unit);
  CompileRecord record = search_->recordOf(unit, messages);
  if (hit && hit->record->contents == unit.contents) record.text = hit->record->text;
  Outcome outcome{.snapshot = UnitSnapshot(unit, setup_)};
  outcome.index = UnitIndex::of(HeaderSet(unit.inputs, setup_.key), record, read, messages);
  if (analysis || record.text != Digest() || outcome.snapshot.command.empty()) return outcome;
  outcome.addText = [this, messages, &runner](UnitIndex& index) {
    const std::optional<Analysis> late = preprocess(runner, Goal::kPreprocess);
    if (late && late->isProven && late->unit.text)
      index.sets[0].records[0].text = late->unit.text->forMessages(messages);
  };
  return outcome;
}

std::string UnitJob::reasonAfter(Outcome outcome, const Runner& runner) {
  if (!forbiddingNote_.empty()) return forbiddingNote_;
  if (!outcome.obstacle.empty()) return outcome.obstacle;
  startSearch(std::move(outcome.index), [](const CompileRecord&) { return true; });
  if (search_->run()) return "";
  std::optional<Analysis> analysis = preprocessIfWorthIt(runner);
  if (analysis && analysis->isProven) search_->preprocessed = &analysis->unit;
  if (search_->preprocessed != nullptr && outcome.addText) outcome.addText(search_->index);
  if (search_->preprocessed != nullptr && search_->run()) return "";
  const std::string reason = changesSince(outcome.snapshot, *search_);
  return !reason.empty()                       ? reason
         : analysis && !analysis->note.empty() ? analysis->note
                                               : InputChecker::kSearchChanged;
}

}  // namespace kflags
