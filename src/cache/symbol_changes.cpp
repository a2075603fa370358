#include "symbol_changes.h"

namespace kflags {
namespace {

const Symbol* symbolNamed(const std::vector<Symbol>& symbols, const std::string& name) {
  const auto found =
      std::find_if(symbols.begin(), symbols.end(), [&](const Symbol& s) { return s.name == name; });
  return found != symbols.end() ? &*found : nullptr;
}

}  // namespace

Strings changedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& now) {
  Strings changes;
  for (const Symbol& symbol : now) {
    const Symbol* old = symbolNamed(before, symbol.name);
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

Strings removedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& all) {
  Strings changes;
  for (const Symbol& symbol : before) {
    if (symbolNamed(all, symbol.name) == nullptr) addOnce(changes, symbol.name + " removed");
  }
  return changes;
}

}  // namespace kflags
