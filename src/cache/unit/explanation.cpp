#include "unit/explanation.h"

namespace kflags {
namespace {

using SymbolsByName = std::unordered_map<std::string_view, const Symbol*>;

SymbolsByName byName(const std::vector<Symbol>& symbols) {
  SymbolsByName named;
  for (const Symbol& symbol : symbols) named.emplace(symbol.name, &symbol);
  return named;
}

// "SOLVER HLLC -> ROE", for each switch with a symbol in `now` that meant something else before.
Strings changedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& now) {
  const SymbolsByName earlier = byName(before);
  Strings changes;
  for (const Symbol& symbol : now) {
    const auto found = earlier.find(symbol.name);
    const Symbol* old = found != earlier.end() ? found->second : nullptr;
    if (old == nullptr) {
      addOnce(changes, strf("{} added as {}", symbol.owner, symbol.shown));
    } else if (old->definition != symbol.definition || old->declaration != symbol.declaration) {
      addOnce(changes, old->shown == symbol.shown
                           ? symbol.owner + " was redeclared"
                           : strf("{} {} -> {}", symbol.owner, old->shown, symbol.shown));
    }
  }
  return changes;
}

// Of the recent records of the unit's present files, the one that differs in the fewest switches.
std::optional<UnitSnapshot> nearestSnapshot(IndexSearch& search) {
  constexpr size_t kMostRecent = 16;
  for (const HeaderSet& set : search.index.sets) {
    UnitState* unit = search.stateUnder(set);
    if (unit == nullptr || !search.wasCompiled(*unit) || !search.findsSameFiles(*unit)) continue;
    std::vector<CompileRecord> records = set.records;
    std::erase_if(records,
                  [&](const CompileRecord& one) { return one.contents != unit->contents; });
    // The oldest stays, as it is most often that of the defaults.
    if (records.size() > kMostRecent)
      records.erase(records.begin() + kMostRecent - 1, records.end() - 1);
    const std::vector<Symbol> now =
        search.setup.switches.symbols.select(search.symbolsReadBy(*unit).symbols);
    std::optional<UnitSnapshot> nearest;
    size_t fewest = SIZE_MAX;
    for (const CompileRecord& record : records) {
      std::optional<UnitSnapshot> snapshot =
          search.services.store.load(UnitSnapshot::keyOf(set.id, record));
      const size_t count = snapshot ? changedSwitches(snapshot->symbols, now).size() : SIZE_MAX;
      if (count < fewest) nearest = std::move(snapshot);
      fewest = std::min(fewest, count);
    }
    return nearest;
  }
  const HeaderSet* latest = search.latestSet();
  if (latest == nullptr || latest->records.empty()) return std::nullopt;
  return search.services.store.load(UnitSnapshot::keyOf(latest->id, latest->records[0]));
}

}  // namespace

std::string changesSince(const UnitSnapshot& before, IndexSearch& search) {
  const HeaderSet* set = search.index.find(before.setId);
  const std::optional<Inputs> inputs = set != nullptr ? before.inputsUnder(*set) : std::nullopt;
  if (!inputs) return {};
  if (auto change = search.services.inputs.whatChanged(*inputs, search.setup.placeholders))
    return *change;
  UnitState* unit = search.stateUnder(*set);
  if (unit == nullptr) return {};
  // The files are scanned again, so a switch that is new to the manifest shows too.
  const SymbolTable& table = search.setup.switches.symbols;
  Strings reasons =
      changedSwitches(before.symbols, table.select(search.symbolsReadBy(*unit).symbols));
  const SymbolsByName present = byName(table.symbols());
  for (const Symbol& symbol : before.symbols) {
    if (!present.contains(symbol.name)) addOnce(reasons, symbol.name + " removed");
  }
  return join(reasons, ", ");
}

std::string changesSince(const std::optional<CompileTrace>& last, IndexSearch& search) {
  if (auto change = last ? search.setup.description.changeFrom(last->setup) : std::nullopt)
    return *change;
  std::optional<UnitSnapshot> before =
      last ? search.services.store.load(LocalKey<UnitSnapshot>{last->snapshot}) : std::nullopt;
  if (!before) before = nearestSnapshot(search);
  return before ? changesSince(*before, search) : "";
}

std::string differenceFromServer(IndexSearch& search) {
  constexpr std::string_view kStart = "the remote cache has it only with ";
  const std::vector<UnitState*> states = search.possibleStates();
  if (std::ranges::any_of(states, [&](const UnitState* unit) { return search.wasCompiled(*unit); }))
    return "the remote cache has no object of it with these values";
  if (!states.empty()) return joined(kStart, "other contents of its source or its headers");
  const HeaderSet* latest = search.latestSet();
  const std::optional<Inputs> inputs = latest != nullptr ? latest->inputs() : std::nullopt;
  if (!inputs) return {};
  for (const InputFile& file : inputs->files) {
    const std::string path = search.setup.placeholders.located(file.path);
    if (!file.isProjectFile() && search.services.files.digest(path) != file.content)
      return joined(kStart, "another ", path);
  }
  return joined(kStart, "other headers");
}

}  // namespace kflags
