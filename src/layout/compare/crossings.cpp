#include "compare/crossings.h"

#include <unordered_set>

#include "compare/own_classes.h"
#include "compare/symbol_definers.h"

namespace kflags {
namespace {

Crossing crossingAt(Crossing::Way way, LayoutSide* first, const SymbolOnSide& second) {
  const LinkedSymbol& symbol = *second.symbol;
  return {way,
          {first, second.side},
          symbol.name,
          second.side->view[symbol.type].kind == TypeLayout::Kind::kFunction,
          symbol.place};
}

// Whether the first side of a crossing has the definition of a class that its debug information
// lacks. A unit that only passes an instance of a template on may never have made that instance.
bool couldDescribe(const Crossing& crossing, const TypeLayout& type, const PassView& definer) {
  if (type.name.empty() || !crossing.sides[0]->isHost()) return false;
  return crossing.way == Crossing::Way::kRegistered ||
         (definer.isOwn(type.place) && !has(type.name, "<") &&
          std::ranges::count(crossing.sides[0]->view.pass.files, definer.pathOf(type.place),
                             &PassFile::path) > 0);
}

class SideComparer {
 public:
  explicit SideComparer(std::deque<LayoutSide>& sides) : sides_(sides), definers_(sides) {}

  BuildComparison compare() && {
    const auto forEachSide = [&](void (SideComparer::*step)(LayoutSide&)) {
      for (LayoutSide& side : sides_) {
        if (side.isBuilt()) (this->*step)(side);
      }
    };
    forEachSide(&SideComparer::compareRegistered);
    forEachSide(&SideComparer::compareLinked);
    compareRelayed();
    forEachSide(&SideComparer::compareInline);
    for (const auto& [sides, types] : pairOwnClasses(sides_)) addUncrossed(sides, types);
    for (const auto& [sides, comparison] : comparisons_) {
      for (const BothSides<TypeId>& types : comparison.alignmentDoubts)
        result_.alignmentDoubts.emplace_back(sides, types);
    }
    result_.crossings = crossed_.size();
    return std::move(result_);
  }

 private:
  TypeComparison& comparisonOf(SidePair sides) {
    return comparisons_.try_emplace(sides, sides[0]->view, sides[1]->view).first->second;
  }

  void add(const Crossing& crossing, BothSides<TypeId> types) {
    TypeComparison& comparison = comparisonOf(crossing.sides);
    for (LayoutMismatch& mismatch : comparison.compare(types))
      result_.mismatches.push_back({crossing, std::move(mismatch)});
    if (crossing.way != Crossing::Way::kRegistered && crossing.way != Crossing::Way::kLinked)
      return;
    for (const auto& [side, id] : comparison.takeOpaqueClasses()) {
      const PassView& view = crossing.sides[side]->view;
      const uint64_t key = hashPair(view[id].shortKey, hash64(view.pathOf(view[id].place)));
      if (view[id].shortKey != 0) relayed_[key].push_back({crossing.sides[side], id, crossing});
      if (types[0] == kNoType && side == 1 && couldDescribe(crossing, view[id], view))
        result_.undescribedClasses[crossing.sides[0]->index].insert(view[id].name);
      // Such a class is compared wherever device code does use it.
      if (crossing.way == Crossing::Way::kRegistered && side == 0 && view.isOwn(view[id].place))
        addOnce(result_.gaps, {LayoutGap::Kind::kType, view.spelling(id),
                               "some device code only points to it, and so does not describe it"});
    }
  }

  // A side that only declares a class may pass a pointer to it on, from one side that defines the
  // class to another.
  void compareRelayed() {
    for (const auto& [key, holders] : std::exchange(relayed_, {})) {
      for (auto second = holders.begin(); second != holders.end(); ++second) {
        const auto first = std::find_if(holders.begin(), second, [&](const RelayedClass& one) {
          return one.side != second->side && (one.side->isHost() || second->side->isHost()) &&
                 mayMeet(*one.side, *second->side) &&
                 one.side->view.counterpartOf(second->side->view, second->id) == one.id;
        });
        if (first == second) continue;
        const Crossing& last = second->crossing;
        add({Crossing::Way::kRelayed,
             {first->side, second->side},
             last.name,
             last.isFunction,
             last.sides[1] == second->side ? last.place : CodePlace()},
            {first->id, second->id});
      }
    }
  }

  void compareRegistered(LayoutSide& device) {
    LayoutSide& host = hostSideOf(device, sides_);
    for (const RegisteredSymbol& symbol : device.view.pass.registered) {
      crossed_.insert(symbol.key);
      if (symbol.type == kNoType) {
        addOnce(result_.gaps,
                {LayoutGap::Kind::kKernel, symbol.name, "the device code does not describe it"});
        continue;
      }
      Crossing crossing{Crossing::Way::kRegistered,
                        {&host, &device},
                        symbol.name,
                        device.view[symbol.type].kind == TypeLayout::Kind::kFunction,
                        symbol.place};
      if (host.isBuilt()) {
        add(crossing, {symbol.hostType, symbol.type});
        continue;
      }
      compareLoaded(device, crossing, symbol.type);
    }
    // An image's loader defines its other variables, as OptiX does with the launch parameters.
    for (const LinkedSymbol& symbol : device.view.pass.symbols) {
      if (!device.unit.isImage || symbol.use != LinkedSymbol::Use::kNeeds ||
          !device.view[symbol.type].isAggregate())
        continue;
      crossed_.insert(symbol.key);
      compareLoaded(device,
                    {Crossing::Way::kLoaded, {&host, &device}, symbol.name, false, symbol.place},
                    symbol.type);
    }
  }

  void compareLoaded(LayoutSide& image, Crossing crossing, TypeId type) {
    crossing.way = Crossing::Way::kLoaded;
    for (LayoutSide& loader : sides_) {
      crossing.sides[0] = &loader;
      if (loader.isHost() && loader.isBuilt() && !hasFittingVariant(loader, image, crossing.place))
        add(crossing, {kNoType, type});
    }
    if (!crossing.isFunction) return noteUnknownToLoaders(image, type);
    for (const TypeMember& parameter : image.view[type].members)
      noteUnknownToLoaders(image, parameter.type);
  }

  // One source may give several images, such as for float and for double, of which a program loads
  // one.
  bool hasFittingVariant(LayoutSide& loader, const LayoutSide& image, CodePlace place) {
    for (LayoutSide& other : sides_) {
      if (other.index == image.index || !other.unit.isImage || other.unit.name != image.unit.name)
        continue;
      const auto isFittingTwin = [&](const auto& twin) {
        return twin.place.line == place.line && twin.type != kNoType && !other.isHost() &&
               fits({&loader, &other}, {kNoType, twin.type});
      };
      if (std::ranges::any_of(other.view.pass.registered, isFittingTwin) ||
          std::ranges::any_of(other.view.pass.symbols, isFittingTwin))
        return true;
    }
    return false;
  }

  static bool fits(SidePair sides, BothSides<TypeId> types) {
    return TypeComparison(sides[0]->view, sides[1]->view).compare(types).empty();
  }

  void noteUnknownToLoaders(const LayoutSide& image, TypeId id) {
    while (image.view[id].kind == TypeLayout::Kind::kPointer) id = image.view[id].target;
    id = image.view.withoutAliases(id);
    const auto hasIt = [&](LayoutSide& loader) {
      return loader.isHost() && loader.isBuilt() && loader.view.counterpartOf(image.view, id);
    };
    if (image.view[id].isRecord() && image.view.isOwn(image.view[id].place) &&
        std::ranges::none_of(sides_, hasIt))
      addOnce(result_.gaps, {LayoutGap::Kind::kType, image.view.spelling(id),
                             "a kernel of an image takes it, but no host unit describes it"});
  }

  void compareLinked(LayoutSide& user) {
    if (user.unit.isImage) return;
    for (const LinkedSymbol& symbol : user.view.pass.symbols) {
      if (symbol.use != LinkedSymbol::Use::kNeeds) continue;
      const std::vector<SymbolOnSide> definers = definers_.of(user, symbol);
      if (definers.empty()) continue;
      crossed_.insert(symbol.key);
      // Several libraries may have it, as in two variants. One that fits may be the one that is
      // meant.
      const auto mayBeMeant = [&](const SymbolOnSide& one) {
        return !surelyLinked(user, *one.side) &&
               fits({&user, one.side}, {symbol.type, one.symbol->type});
      };
      if (definers.size() > 1 && std::ranges::any_of(definers, mayBeMeant)) continue;
      for (const SymbolOnSide& definer : definers) {
        if (symbol.type == kNoType &&
            definer.side->view[definer.symbol->type].kind == TypeLayout::Kind::kArray)
          addOnce(result_.gaps, {LayoutGap::Kind::kType, "the length of " + definer.symbol->name,
                                 "clang does not describe a declaration"});
        result_.joinedUnits.insert(
            {{user.index, definer.side->index}, {definer.side->index, user.index}});
        add(crossingAt(Crossing::Way::kLinked, &user, definer),
            {symbol.type, definer.symbol->type});
        if (definer.symbol->use == LinkedSymbol::Use::kDefinesInline) break;
      }
    }
  }

  void compareInline(LayoutSide& side) {
    for (const LinkedSymbol& symbol : side.view.pass.symbols) {
      if (!side.isHost() || symbol.use != LinkedSymbol::Use::kDefinesInline) continue;
      if (const SymbolOnSide* other = definers_.earlierCopyOf(side, symbol))
        add(crossingAt(Crossing::Way::kInline, other->side, {&side, &symbol}),
            {other->symbol->type, symbol.type});
    }
  }

  void addUncrossed(SidePair sides, BothSides<TypeId> types) {
    for (TypeClash& clash : comparisonOf(sides).clashesOf(types))
      result_.mismatches.push_back(
          {{Crossing::Way::kNone, sides}, {types, std::move(clash), "", ""}});
  }

  struct RelayedClass {
    LayoutSide* side;  // That defines it.
    TypeId id;
    Crossing crossing;
  };

  std::deque<LayoutSide>& sides_;
  SymbolDefiners definers_;
  std::map<SidePair, TypeComparison> comparisons_;
  std::unordered_set<uint64_t> crossed_;
  std::map<uint64_t, std::vector<RelayedClass>> relayed_;  // By name and file.
  BuildComparison result_;
};

}  // namespace

BuildComparison compareSides(std::deque<LayoutSide>& sides) {
  return SideComparer(sides).compare();
}

std::vector<CrossingMismatch> compareInlineSymbols(SidePair sides) {
  std::unordered_map<uint64_t, TypeId> first;
  for (const LinkedSymbol& symbol : sides[0]->view.pass.symbols) {
    if (symbol.use != LinkedSymbol::Use::kNeeds) first.emplace(symbol.key, symbol.type);
  }
  TypeComparison comparison(sides[0]->view, sides[1]->view);
  std::vector<CrossingMismatch> found;
  for (const LinkedSymbol& symbol : sides[1]->view.pass.symbols) {
    const auto other = first.find(symbol.key);
    if (symbol.use != LinkedSymbol::Use::kDefinesInline || other == first.end()) continue;
    for (LayoutMismatch& mismatch : comparison.compare({other->second, symbol.type}))
      found.push_back(
          {crossingAt(Crossing::Way::kInline, sides[0], {sides[1], &symbol}), std::move(mismatch)});
  }
  return found;
}

}  // namespace kflags
