#include "compare/symbol_definers.h"

namespace kflags {
namespace {

// Device code links only with that of the same architecture.
uint64_t linkKeyOf(const LayoutSide& side, const LinkedSymbol& symbol) {
  return hashPair(symbol.key, hash64(side.view.pass.architecture));
}

}  // namespace

SymbolDefiners::SymbolDefiners(std::deque<LayoutSide>& sides) : mains_(countMains(sides)) {
  for (LayoutSide& side : sides) {
    for (const LinkedSymbol& symbol : side.view.pass.symbols) {
      if (!side.unit.isImage && symbol.use != LinkedSymbol::Use::kNeeds)
        definers_[linkKeyOf(side, symbol)].push_back({&side, &symbol});
    }
  }
}

std::vector<SymbolOnSide> SymbolDefiners::of(const LayoutSide& user,
                                             const LinkedSymbol& symbol) const {
  const auto known = definers_.find(linkKeyOf(user, symbol));
  if (known == definers_.end()) return {};
  std::vector<SymbolOnSide> found = known->second;
  // If no known link gives it one, a loader or an archive of unknown members may. Such a
  // definition counts if the two units share a header of the project.
  std::erase_if(found, [&](const SymbolOnSide& one) {
    return !mayMeet(user, *one.side) &&
           ((user.definesMain && one.side->definesMain) || !shareHeader(user, *one.side));
  });
  const auto prefer = [&](const auto& isBetter) {
    if (std::ranges::any_of(found, isBetter)) std::erase_if(found, std::not_fn(isBetter));
  };
  prefer([&](const SymbolOnSide& one) { return mayMeet(user, *one.side); });
  prefer([&](const SymbolOnSide& one) { return surelyMeet(user, *one.side, mains_); });
  prefer([&](const SymbolOnSide& one) { return one.side->unit.target == user.unit.target; });
  prefer([](const SymbolOnSide& one) { return one.symbol->use == LinkedSymbol::Use::kDefines; });
  return found;
}

const SymbolOnSide* SymbolDefiners::earlierCopyOf(const LayoutSide& side,
                                                  const LinkedSymbol& symbol) const {
  for (const SymbolOnSide& other : definers_.at(linkKeyOf(side, symbol))) {
    if (other.side == &side) break;
    const LayoutUnit& unit = other.side->unit;
    const bool mayStayApart =
        (symbol.isHidden || other.symbol->isHidden) &&
        (side.unit.target != unit.target || side.unit.programs != unit.programs);
    if (!mayStayApart && surelyMeet(side, *other.side, mains_) && side.unit.name != unit.name)
      return &other;
  }
  return nullptr;
}

}  // namespace kflags
