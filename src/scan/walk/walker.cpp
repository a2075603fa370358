// Starts a unit's walk, and shares the walks of its outermost includes with other units.
#include "kflags/scan/walker.h"

#include "walk/unnamed_reads.h"
#include "walk/walk.h"

namespace kflags {
namespace {

// What tells the walks of one Walker from those of another, in a store that both use.
Digest identityOf(const WalkSettings& settings, const SymbolTable& symbols) {
  std::string all = encode(settings, symbols.symbols());
  for (const Symbol& symbol : symbols.symbols()) {
    if (const FixedMacro* fixed = symbols.fixedMacro(hash64(symbol.name)))
      encodeTo(all, fixed->meaning());
  }
  return hashOf(all);
}

Detail detailOf(const Walker::Shared& shared, const WalkedUnit& unit) {
  const auto isInInstalledHeader = [&](WordId word) { return unit.installed.names(word); };
  const bool asksForCallersLine = unit.asksForCallersLine || shared.header.asksForCallersLine ||
                                  shared.earlyMacros.asksForCallersLine ||
                                  shared.starting.asksForCallersLine() ||
                                  std::ranges::any_of(callersLineWords(), isInInstalledHeader);
  return std::max(shared.settings.detail, asksForCallersLine ? Detail::kPlaces : Detail::kTokens);
}

Digest hashOfChanges(std::span<const MacroChange* const> changes) {
  std::string bytes;
  for (const MacroChange* change : changes) encodeTo(bytes, *change);
  return hashOf(bytes);
}

}  // namespace

Walker::Shared::Shared(WalkSettings walkSettings, const SymbolTable& symbolTable)
    : settings(std::move(walkSettings)),
      symbols(symbolTable),
      starting(settings, symbols),
      earlyMacros(outlineOf(settings.earlyMacros)),
      header(outlineOf(settings.header)) {}

Walker::Walker(WalkSettings settings, const SymbolTable& symbols)
    : shared_(std::make_shared<Shared>(std::move(settings), symbols)) {}

Fingerprint Walker::fingerprint(const WalkedUnit& unit) const { return Walk(*shared_, unit).run(); }

Walk::Walk(Walker::Shared& shared, const WalkedUnit& unit)
    : shared_(shared),
      unit_(unit),
      detail_(detailOf(shared, unit)),
      table_(shared.starting, unit.installed),
      outerTrace_(table_, detail_),
      stateHash_(digestOf(unit.kept ? identityOf(shared.settings, shared.symbols) : Digest(),
                          unit.installed.content, detail_)) {}

Fingerprint Walk::run() {
  try {
    share("", [&] { start(); });
    for (const std::string& header : shared_.settings.forcedHeaders)
      include("", strf("\"{}\"", header));
    walkFile({unit_.source, unit_.path, false});
    addUnnamedReads(outerTrace_, table_);
  } catch (const Obstacle& obstacle) {
    return obstacle.result();
  }
  const TraceSummary all = outerTrace_.summary();
  return {.whole = all.whole,
          .places = all.places,
          .certainCode = all.certainCode,
          .mayChangeSwitch = all.mayChangeSwitch,
          .includesCopy = table_.find(hash64(kCopyMark)) != nullptr};
}

// The compiler reads some headers of its own between the -D options and the config header.
void Walk::start() {
  static const std::string kName = "the config header";
  // Whether an installed header's #define of a switch is an error depends on the switch's value.
  std::vector<Symbol> changed = shared_.symbols.symbols();
  std::erase_if(
      changed, [&](const Symbol& symbol) { return !unit_.installed.changes(hash64(symbol.name)); });
  trace_->add(Event::kContent, meaningOf(changed));
  if (shared_.settings.hasBuiltInHeaders) trace_->add(Event::kContent, shared_.earlyMacros.content);
  walkFile({shared_.earlyMacros, kName, true});
  table_.invalidateAfterInstalledHeader();
  walkFile({shared_.header, kName, true});
}

void Walk::share(std::string_view what, const std::function<void()>& walk) {
  stateHash_ = digestOf(stateHash_, hashOfChanges(std::span(table_.log()).subspan(hashedChanges_)));
  const Digest key =
      digestOf("walk of an include", stateHash_, what, table_.readers, table_.openBranches == 0);
  std::shared_ptr<const SharedWalk> known = recall(key);
  if (!known) known = record(key, walk);
  if (known->obstacle) throw Obstacle(*known->obstacle);
  parts_.push_back(known);
  outerTrace_.addPart(known->trace);
  stateHash_ = digestOf(stateHash_, known->changesHash);
  hashedChanges_ = table_.log().size();
}

// Replays a walk with this key, if one holds for this unit. Null if none does.
std::shared_ptr<const SharedWalk> Walk::recall(const Digest& key) {
  std::vector<std::shared_ptr<const SharedWalk>> candidates;
  std::unique_lock lock(shared_.mutex);
  for (auto [entry, end] = shared_.walks.equal_range(encode(key)); entry != end; ++entry)
    candidates.push_back(entry->second);
  lock.unlock();
  for (const auto& known : candidates) {
    if (replay(*known)) return known;
  }
  const std::optional<std::string> bytes = unit_.kept ? unit_.kept->get(key) : std::nullopt;
  std::optional<SharedWalk> kept = bytes ? decode<SharedWalk>(*bytes) : std::nullopt;
  auto known = kept ? std::make_shared<const SharedWalk>(std::move(*kept)) : nullptr;
  return known && replay(*known) ? known : nullptr;
}

// False, with nothing done, if this unit would find another header.
bool Walk::replay(const SharedWalk& known) {
  const auto holds = [&](const SharedWalk::Question& question) {
    return unit_.find(question.includer, question.header) == question.answer;
  };
  if (!std::ranges::all_of(known.questions, holds)) return false;
  for (const MacroChange& change : known.changes) table_.apply(change);
  table_.readers = known.readers;
  return true;
}

std::shared_ptr<const SharedWalk> Walk::record(const Digest& key,
                                               const std::function<void()>& walk) {
  constexpr size_t kMostChanges = 100'000;  // Some 30 MB.
  const size_t stepsBefore = table_.steps;
  const auto made = std::make_shared<SharedWalk>();
  Trace inner(table_, detail_);
  const size_t firstChange = table_.log().size();
  trace_ = &inner;
  recording_ = made.get();
  try {
    walk();
  } catch (const Obstacle& obstacle) {
    made->obstacle = obstacle;
  }
  trace_ = &outerTrace_;
  recording_ = nullptr;
  const auto changes = std::span(table_.log()).subspan(firstChange);
  for (const MacroChange* change : changes) made->changes.push_back(*change);
  made->changesHash = hashOfChanges(changes);
  made->readers = table_.readers;
  made->trace = inner.summary();
  if (unit_.kept && !made->obstacle && table_.steps - stepsBefore >= unit_.kept->fewestSteps)
    unit_.kept->put(key, encode(*made));

  const std::lock_guard lock(shared_.mutex);
  if (shared_.changeCount > kMostChanges) {
    shared_.walks.clear();
    shared_.changeCount = 0;
  }
  shared_.changeCount += made->changes.size() + made->questions.size();
  shared_.walks.emplace(encode(key), made);
  return made;
}

}  // namespace kflags
