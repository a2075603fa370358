// Starts a unit's walk, and shares the walks of its outermost includes with other units.
#include "kflags/scan/walker.h"

#include <utility>

#include "walk.h"

namespace kflags {
namespace {

Digest identityOf(const WalkSettings& settings, const SymbolTable& symbols) {
  std::string all = encode(settings, symbols.symbols());
  for (const Symbol& symbol : symbols.symbols()) {
    if (const FixedMacro* fixed = symbols.fixedMacro(hash64(symbol.name)))
      all += encode(fixed->name, fixed->parameters, fixed->body.has_value(),
                    fixed->body.value_or(""), fixed->kind);
  }
  return hashOf(all);
}

}  // namespace

Walker::Shared::Shared(WalkSettings walkSettings, const SymbolTable& symbolTable)
    : settings(std::move(walkSettings)),
      symbols(symbolTable),
      starting(settings, symbols),
      earlyMacros(outlineOf(settings.earlyMacros)),
      header(outlineOf(settings.header)),
      asksForCallersLine(header.asksForCallersLine || starting.asksForCallersLine()) {}

Walker::Walker(WalkSettings settings, const SymbolTable& symbols)
    : shared_(std::make_shared<Shared>(std::move(settings), symbols)) {}

Fingerprint Walker::fingerprint(const WalkedUnit& unit) const { return Walk(*shared_, unit).run(); }

Walk::Walk(Walker::Shared& shared, const WalkedUnit& unit)
    : shared_(shared),
      unit_(unit),
      identity_(unit.kept ? identityOf(shared.settings, shared.symbols) : Digest()),
      detail_(shared.settings.detail),
      table_(shared.starting, unit.toolchain),
      outerTrace_(table_, detail_, 0),
      state_(unit.toolchain.hash()) {}

Fingerprint Walk::run() {
  const auto isNamed = [&](WordId word) { return unit_.toolchain.find(word) != nullptr; };
  if (unit_.asksForCallersLine || shared_.asksForCallersLine ||
      std::ranges::any_of(callersLineWords(), isNamed))
    outerTrace_.detail = detail_ = std::max(detail_, Detail::kPlaces);
  try {
    share(0, [&] { start(); });
    for (const std::string& header : shared_.settings.forcedHeaders)
      include("", strf("\"{}\"", header));
    walkFile({unit_.source, unit_.path, false});
    outerTrace_.addPasted();
  } catch (const Obstacle& obstacle) {
    return obstacle.result();
  }
  return {
      "", {0, outerTrace_.whole}, {}, outerTrace_.sureCode, outerTrace_.sureCode, mayChangeSwitch_};
}

// The compiler reads some headers of its own between the -D options and the config header.
void Walk::start() {
  static const std::string kName = "the config header";
  uint64_t named = 0;
  for (const Symbol& symbol : shared_.symbols.symbols()) {
    const WordId name = hash64(symbol.name);
    const ToolchainWords::Word* word = unit_.toolchain.find(name);
    if (word == nullptr) continue;
    named += shared_.starting.find(name)->declaration;
    if (word->isChanged()) named += hashPair(name, hash64(symbol.definition));
  }
  trace_->add(named);
  if (shared_.settings.hasBuiltInHeaders) trace_->add(shared_.earlyMacros.content.low);
  walkFile({shared_.earlyMacros, kName, true});
  enterToolchain();
  walkFile({shared_.header, kName, true});
}

void Walk::share(uint64_t what, const std::function<void()>& walk) {
  for (const MacroTable::Change& change : std::span(table_.log()).subspan(hashedChanges_))
    state_ = hashPair(state_ + change.moment, hashPair(change.name, change.after->hash));
  const uint64_t key =
      hash64(encode(state_, what, ++shares_, table_.moment, doubts_ == 0, detail_));
  std::shared_ptr<const SharedWalk> known = recall(key);
  if (!known) known = record(key, walk);
  if (!known->result.obstacle.empty())
    throw Obstacle{known->result.obstacle, true, known->result.readsOtherFiles};
  outerTrace_.add(known->result.whole.low);
  outerTrace_.sureCode = hashPair(outerTrace_.sureCode, known->result.sureCode);
  mayChangeSwitch_ = mayChangeSwitch_ || known->result.mayChangeSwitch;
  state_ = hashPair(state_, known->changesHash);
  hashedChanges_ = table_.log().size();
}

std::shared_ptr<const SharedWalk> Walk::recall(uint64_t key) {
  std::vector<std::shared_ptr<const SharedWalk>> candidates;
  std::unique_lock lock(shared_.mutex);
  for (auto [entry, end] = shared_.walks.equal_range(key); entry != end; ++entry)
    candidates.push_back(entry->second);
  lock.unlock();
  for (const auto& known : candidates) {
    if (replay(*known)) return known;
  }
  const std::optional<std::string> kept = unit_.kept ? unit_.kept->get(keptKey(key)) : std::nullopt;
  std::shared_ptr<const SharedWalk> known = kept ? decodeWalk(*kept) : nullptr;
  return known && replay(*known) ? known : nullptr;
}

// False, with nothing done, if this unit would get another answer.
bool Walk::replay(const SharedWalk& known) {
  const auto holds = [&](const SharedWalk::Question& question) {
    return unit_.find(question.includer, question.header) == question.answer;
  };
  if (!std::ranges::all_of(known.questions, holds)) return false;
  for (const MacroTable::Change& change : known.changes) {
    table_.moment = change.moment;
    table_.set(change.name, change.before, change.after);
  }
  table_.moment = known.moment;
  return true;
}

Digest Walk::keptKey(uint64_t key) const { return digestOf("walk", identity_, key); }

std::shared_ptr<const SharedWalk> Walk::record(uint64_t key, const std::function<void()>& walk) {
  constexpr size_t kMostKeptChanges = 100'000;  // Some 30 MB.
  const size_t stepsBefore = table_.steps;
  const auto made = std::make_shared<SharedWalk>();
  const size_t mark = table_.log().size();
  const bool mayHaveChangedSwitch = std::exchange(mayChangeSwitch_, false);
  Trace inner(table_, detail_, shares_);
  trace_ = &inner;
  recording_ = made.get();
  try {
    walk();
    inner.addPasted();
    made->result = {"", {0, inner.whole}, {}, inner.sureCode, inner.sureCode, mayChangeSwitch_};
  } catch (const Obstacle& obstacle) {
    made->result = obstacle.result();
  }
  trace_ = &outerTrace_;
  recording_ = nullptr;
  mayChangeSwitch_ = mayHaveChangedSwitch;
  made->moment = table_.moment;
  for (const MacroTable::Change& change : std::span(table_.log()).subspan(mark)) {
    made->changes.push_back(change);
    made->changesHash =
        hashPair(made->changesHash + change.moment, hashPair(change.name, change.after->hash));
  }
  if (unit_.kept && made->result.obstacle.empty() &&
      table_.steps - stepsBefore >= unit_.kept->fewestSteps)
    unit_.kept->put(keptKey(key), encodeWalk(*made));

  const std::lock_guard lock(shared_.mutex);
  if (shared_.keptChanges > kMostKeptChanges) {
    shared_.walks.clear();
    shared_.keptChanges = 0;
  }
  shared_.keptChanges += made->changes.size() + made->questions.size();
  shared_.walks.emplace(key, made);
  return made;
}

}  // namespace kflags
