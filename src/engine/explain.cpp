#include "explain.h"

namespace kflags {
namespace {

std::string difference(const Strings& before, const Strings& now) {
  const auto onlyIn = [](Strings words, const Strings& others) {
    std::erase_if(words, [&](const std::string& word) { return contains(others, word); });
    return join(words, " ");
  };
  const std::string removed = onlyIn(before, now);
  const std::string added = onlyIn(now, before);
  if (removed.empty()) return added.empty() ? "reordered" : added + " added";
  return added.empty() ? removed + " removed" : strf("{} -> {}", removed, added);
}

const Symbol* find(const std::vector<Symbol>& symbols, const std::string& name) {
  const auto found =
      std::find_if(symbols.begin(), symbols.end(), [&](const Symbol& s) { return s.name == name; });
  return found != symbols.end() ? &*found : nullptr;
}

}  // namespace

std::optional<std::string> changedRecipe(const UnitHistory& before, const Recipe& now) {
  if (before.compiler != now.compiler) return "the compiler changed";
  if (before.command != now.command) return "options " + difference(before.command, now.command);
  if (before.environment != now.environment) {
    return "environment " + difference(before.environment, now.environment);
  }
  return std::nullopt;
}

Strings changedSwitches(const std::vector<Symbol>& before, const std::vector<Symbol>& now) {
  Strings changes;
  for (const Symbol& symbol : now) {
    const Symbol* old = find(before, symbol.name);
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
    if (find(all, symbol.name) == nullptr) addOnce(changes, symbol.name + " removed");
  }
  return changes;
}

}  // namespace kflags
