// The tiers that start no process.
#include <utility>

#include "unit_job.h"

namespace kflags {

std::optional<CompileResult> UnitJob::adopt(const CompileRecord& record, const Digest& key) {
  std::optional<Transcript> transcript;
  if (setup_.command.given) {
    transcript = inputs_.store().load<Transcript>(record.content);
    if (!transcript) return std::nullopt;
  } else if (request_.present == record.content) {
    inputs_.store().touch(record.content);
  } else {
    const std::optional<std::string> bytes =
        setup_.limits.isInPlaceOnly ? std::nullopt : inputs_.store().get(record.content);
    if (!bytes) return std::nullopt;
    if (!request_.isDryRun) writeFile(request_.output, *bytes);
  }
  return CompileResult{
      .state = CompileResult::State::kReused,
      .content = record.content,
      .messages = replaceAll(record.messages, InputStore::kGenerated, setup_.switches.folder),
      .isProven = true,
      .trace = {setup_.description, key, request_.last ? request_.last->note : ""},
      .transcript = std::move(transcript).value_or(Transcript())};
}

// Nothing if the files are no longer as they were.
std::optional<Analysis> UnitJob::currentAnalysis(const Inputs& inputs, const Digest& id) {
  if (const auto change = inputs_.whatChanged(inputs, setup_.switches.folder)) {
    if (search_.changedInput.empty()) search_.changedInput = *change;
    return std::nullopt;
  }
  Analysis known;
  known.reads = analyser.readsOf(inputs, id);
  known.id = id;
  known.inputs.hasUnknownNames = inputs.hasUnknownNames;
  return known;
}

std::optional<CompileResult> UnitJob::reuseByNames(const Inputs& inputs, const Digest& id) {
  const std::optional<Analysis> known = currentAnalysis(inputs, id);
  if (!known) return std::nullopt;
  const Digest key = records_.namesKey(*known);
  if (!search_.currentInputs) {
    search_.currentInputs = id;
    search_.wantedRecord = key;
  }
  const std::optional<CompileRecord> record = records_.load(key);
  return record ? adopt(*record, key) : std::nullopt;
}

std::optional<CompileResult> UnitJob::reuseByDirectives(Inputs inputs, const Digest& id) {
  const Digest shape = analyser.shapeOf(records_.key(), inputs);
  if (contains(search_.walkedShapes, shape) || !analyser.refresh(inputs)) return std::nullopt;
  search_.walkedShapes.push_back(shape);
  Analysis analysis;
  analysis.id = InputStore::idOf(records_.key(), inputs);
  analysis.fingerprint = analyser.walk(inputs);
  analysis.inputs = std::move(inputs);
  const std::optional<CompileRecord> record = records_.byDirectives(analysis);
  if (std::optional<CompileResult> result = record ? adopt(*record, {}) : std::nullopt) {
    result->isByDirectives = true;
    analysis.reads = analyser.readsOf(analysis.inputs, analysis.id);
    result->trace.record = record->inputs == id && analysis.id == id
                               ? records_.addValues(analysis, *record)
                               : records_.remember(analysis, record->content, record->messages, 0);
    return result;
  }

  const std::optional<Fingerprint>& walked = analysis.fingerprint;
  const std::optional<CompileRecord> latest = records_.latest(id);
  // A walk that missed a file of the earlier compile too shows nothing.
  if (walked && walked->readsOtherFiles && latest && latest->sureCode != 0) return std::nullopt;
  if (walked && search_.obstacle.empty()) search_.obstacle = walked->obstacle;
  search_.textMayBeSame = search_.textMayBeSame || !walked || !walked->obstacle.empty() ||
                          (latest && latest->sureCode == walked->sureCode);
  search_.needsListing = search_.needsListing || analyser.mayChangeSwitch(analysis.inputs, walked);
  return std::nullopt;
}

// When a -D comes or goes, the files would have to be scanned again for the names that they read.
// A launcher cannot share that work among units, as it can the walks, so it tries those first.
std::optional<CompileResult> UnitJob::reuseWithoutProcess() {
  if (!setup_.command.given) return searchRecords();
  analyser.avoidsScans = true;
  std::optional<CompileResult> result = searchRecords();
  analyser.avoidsScans = false;
  return !result && std::exchange(analyser.hasAvoidedScan, false) ? searchRecords() : result;
}

std::optional<CompileResult> UnitJob::searchRecords() {
  // Each edit leaves a set of files behind. Most often one of the latest few decides.
  constexpr size_t kRecentSets = 4;
  search_ = {};
  if (setup_.limits.isForbidden) return std::nullopt;
  const InputStore::Index index = inputs_.index(records_.key());
  search_.milliseconds = index.milliseconds;
  std::vector<std::pair<Inputs, Digest>> recent;
  for (size_t i = 0; i < index.ids.size(); ++i) {
    const Digest& id = index.ids[i];
    if (std::optional<Inputs> inputs = inputs_.load(id)) {
      if (auto result = reuseByNames(*inputs, id)) return result;
      if (i < kRecentSets || id == search_.currentInputs)
        recent.emplace_back(std::move(*inputs), id);
    }
    if (i + 1 < std::min(index.ids.size(), kRecentSets)) continue;
    for (auto& [inputs, itsId] : std::exchange(recent, {})) {
      if (auto result = reuseByDirectives(std::move(inputs), itsId)) return result;
    }
  }
  return std::nullopt;
}

Lookup UnitJob::lookUp() {
  Lookup lookup{reuseWithoutProcess(), records_.key(), search_.milliseconds};
  if (lookup.expectedMilliseconds == 0) {
    const uint64_t bytes = inputs_.files().status(request_.source).size;
    lookup.expectedMilliseconds =
        setup_.command.compilesItsText() ? 700 + bytes / 30 : 300 + bytes / 60;
  }
  return lookup;
}

std::optional<std::pair<Analysis, CompileRecord>> UnitJob::recall() {
  for (const Digest& id : inputs_.index(records_.key()).ids) {
    std::optional<Inputs> inputs = inputs_.load(id);
    std::optional<Analysis> known = inputs ? currentAnalysis(*inputs, id) : std::nullopt;
    const auto record = known ? records_.load(records_.namesKey(*known)) : std::nullopt;
    if (!inputs || !known || !record) continue;
    known->inputs = std::move(*inputs);
    return std::pair(*known, *record);
  }
  return std::nullopt;
}

}  // namespace kflags
