#include "unit/index_search.h"

#include "tiers/tier.h"

namespace kflags {

IndexSearch::IndexSearch(const CompileSetup& compileSetup, UnitServices& unitServices,
                         UnitIndex unitIndex, Adopter adopt)
    : setup(compileSetup),
      services(unitServices),
      index(std::move(unitIndex)),
      adopt_(std::move(adopt)) {
  // The index may have come from anywhere.
  const SymbolTable& table = setup.switches.symbols;
  std::erase_if(index.symbolSets, [&](const SymbolsRead& read) {
    return read.namesKey == table.namesKey() &&
           std::ranges::any_of(read.symbols, [&](size_t i) { return i >= table.symbols().size(); });
  });
}

std::optional<IndexSearch::Hit> IndexSearch::run() {
  for (const Tier* tier : allTiers()) {
    if (preprocessed != nullptr && tier->kind() != TierKind::kText) continue;
    if (!tier->find(*this) || !taken_) continue;
    taken_->tier = tier->kind();
    taken_->needsNoNewRecord =
        (tier == &namesTier() && pathUse == PathUse::kUnknown) || taken_->unit->inputs.needsText;
    return taken_;
  }
  return std::nullopt;
}

// A line of the config header has another number in each variant, and so has a -D to clang.
Digest IndexSearch::messageContextOf(const std::string& messages) const {
  if (messages.empty()) return {};
  const SwitchSet& switches = setup.switches;
  const bool quotesHeader = !switches.header.empty() && has(messages, switches.header);
  return digestOf(
      setup.compiler->messageStyle(), quotesHeader ? switches.headerText : "",
      has(messages, "<command line>") ? setup.compiler->start(Goal::kCompile) : Strings());
}

CompileRecord IndexSearch::recordOf(const UnitState& unit, const std::string& messages) {
  CompileRecord record;
  record.contents = unit.contents;
  for (const Tier* tier : allTiers()) tier->prove(*this, unit, messages, record);
  record.checkout = CheckoutProof::of(setup, unit.inputs, unit.pathUse);
  if (!messages.empty()) record.messages = hashOf(messages);
  record.messageContext = messageContextOf(messages);
  return record;
}

bool IndexSearch::fitsThisCheckout(const UnitState& unit, const CompileRecord& record) {
  using enum CheckoutProof::Verdict;
  const CheckoutProof::Verdict verdict = record.checkout.judge(setup, unit.inputs);
  if (verdict == kHolds || (verdict == kHoldsIfNoPathIsUsed && pathUse == PathUse::kNone))
    return true;
  refusedCheckout = std::min(verdict, refusedCheckout.value_or(kFails));
  return false;
}

bool IndexSearch::offer(UnitState& unit, const CompileRecord& record) {
  if (record.messageContext != messageContextOf(index.messagesOf(record)) ||
      (&unit != preprocessed && !findsSameFiles(unit)) || !fitsThisCheckout(unit, record) ||
      !adopt_(record)) {
    return false;
  }
  taken_ = {TierKind::kNames, &unit, &record, false};
  return true;
}

UnitState* IndexSearch::stateUnder(const HeaderSet& set) {
  return set.setupKey == setup.key ? stateWithFilesOf(set) : nullptr;
}

UnitState* IndexSearch::stateWithFilesOf(const HeaderSet& set) {
  const auto [entry, isNew] = candidates_.try_emplace(encode(set.id));
  std::optional<UnitState>& unit = entry->second.unit;
  std::optional<Inputs> inputs = isNew ? set.inputs() : std::nullopt;
  if (inputs && services.inputs.refreshProjectHashes(*inputs, setup.placeholders))
    unit.emplace(set.id, std::move(*inputs), services.files, setup.placeholders);
  return unit ? &*unit : nullptr;
}

bool IndexSearch::findsSameFiles(const UnitState& unit) {
  std::optional<bool>& answer = candidates_[encode(unit.setId)].findsSameFiles;
  if (!answer) answer = services.inputs.findsSameFiles(unit.inputs, unit.setId, setup.placeholders);
  return *answer;
}

bool IndexSearch::wasCompiled(const UnitState& unit) const {
  const HeaderSet* set = index.find(unit.setId);
  return set != nullptr &&
         std::ranges::count(set->records, unit.contents, &CompileRecord::contents) > 0;
}

const SymbolsRead& IndexSearch::symbolsReadBy(UnitState& unit) {
  if (unit.symbolsRead) return *unit.symbolsRead;
  const Digest& namesKey = setup.switches.symbols.namesKey();
  const HeaderSet* set = index.find(unit.setId);
  for (const SymbolsRead& read : index.symbolSets) {
    if (set == nullptr || !read.isScanned || read.namesKey != namesKey) continue;
    const auto isOfTheseFiles = [&, id = read.id()](const CompileRecord& record) {
      return record.symbolsReadId == id && record.contents == unit.contents;
    };
    if (std::ranges::any_of(set->records, isOfTheseFiles)) return unit.symbolsRead.emplace(read);
  }
  return unit.symbolsRead.emplace(
      SymbolsRead{namesKey, services.scansOf(setup, unit.inputs).symbolsRead(), true});
}

Digest IndexSearch::valuesOf(const SymbolsRead& read) const {
  return meaningOf(setup.switches.symbols.select(read.symbols));
}

std::vector<UnitState*> IndexSearch::possibleStates() {
  std::vector<UnitState*> states;
  for (const HeaderSet& set : index.sets) {
    UnitState* unit = stateUnder(set);
    if (unit == nullptr) continue;
    // A walk that finds other files rules a set out, unless no walk has ever agreed with that set.
    const auto wasWalked = [](const CompileRecord& record) {
      return record.directives != Digest();
    };
    const bool isRuledOut = unit->fingerprint && unit->fingerprint->readsOtherFiles &&
                            std::ranges::any_of(set.records, wasWalked);
    if (!isRuledOut && findsSameFiles(*unit)) states.push_back(unit);
    if (states.size() == kMostSetsTried) break;
  }
  return states;
}

bool IndexSearch::wasCompiledWithOtherOptions() {
  size_t setsLeft = kMostSetsTried;
  for (const HeaderSet& set : index.sets) {
    if (set.setupKey == setup.key) continue;
    const UnitState* unit = stateWithFilesOf(set);
    if (unit != nullptr && wasCompiled(*unit)) return true;
    if (--setsLeft == 0) break;
  }
  return false;
}

const HeaderSet* IndexSearch::latestSet() const {
  const auto found = std::ranges::find(index.sets, setup.key, &HeaderSet::setupKey);
  return found != index.sets.end() ? &*found : nullptr;
}

}  // namespace kflags
