#include "compare/crossings.h"

#include <unordered_set>

namespace kflags {
namespace {

struct SymbolOnSide {
  LayoutSide* side;
  const LinkedSymbol* symbol;
};

Crossing crossingAt(Crossing::Way way, LayoutSide* first, const SymbolOnSide& second) {
  const LinkedSymbol& symbol = *second.symbol;
  return {way,
          {first, second.side},
          symbol.name,
          second.side->view[symbol.type].kind == TypeLayout::Kind::kFunction,
          symbol.place};
}

// Equal for two types with the same layout. It does not follow pointers to classes.
uint64_t shapeOf(PassView& view, TypeId id) {
  const TypeLayout& type = view[id];
  uint64_t shape = hashPair(static_cast<uint64_t>(type.kind), view.sizeOf(id));
  if (!type.isRecord()) {
    const bool leadsOn = type.kind == TypeLayout::Kind::kArray ||
                         (type.kind == TypeLayout::Kind::kPointer && view[type.target].isNumber());
    return leadsOn ? hashPair(shape, shapeOf(view, type.target)) : shape;
  }
  shape = hashPair(shape, view.likelyAlignment(id));
  for (const FlatField& field : view.fieldsOf(id)) {
    for (const uint64_t part : {hash64(field.member->name), field.offset, field.member->bits,
                                shapeOf(view, field.member->type)})
      shape = hashPair(shape, part);
  }
  return shape;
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
  explicit SideComparer(std::deque<LayoutSide>& sides) : sides_(sides), mains_(countMains(sides)) {
    for (LayoutSide& side : sides) {
      if (side.unit.isImage) continue;
      for (const LinkedSymbol& symbol : side.view.pass.symbols) {
        if (symbol.use != LinkedSymbol::Use::kNeeds)
          definers_[keyOf(side, symbol)].push_back({&side, &symbol});
      }
    }
  }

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
    forEachSide(&SideComparer::compareOwnClasses);
    for (const auto& [sides, comparison] : comparisons_) {
      for (const BothSides<TypeId>& types : comparison.alignmentDoubts)
        result_.alignmentDoubts.emplace_back(sides, types);
    }
    result_.crossings = crossed_.size();
    return std::move(result_);
  }

 private:
  // Device code links only with that of the same architecture.
  static uint64_t keyOf(const LayoutSide& side, const LinkedSymbol& symbol) {
    return hashPair(symbol.key, hash64(side.view.pass.architecture));
  }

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

  // The definitions that a link may give the user.
  std::vector<SymbolOnSide> definersFor(const LayoutSide& user, const LinkedSymbol& symbol) {
    const auto known = definers_.find(keyOf(user, symbol));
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

  void compareLinked(LayoutSide& user) {
    if (user.unit.isImage) return;
    for (const LinkedSymbol& symbol : user.view.pass.symbols) {
      if (symbol.use != LinkedSymbol::Use::kNeeds) continue;
      const std::vector<SymbolOnSide> definers = definersFor(user, symbol);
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

  // Each copy is compared with the first one that a link may put in its place.
  void compareInline(LayoutSide& side) {
    if (!side.isHost()) return;
    for (const LinkedSymbol& symbol : side.view.pass.symbols) {
      if (symbol.use != LinkedSymbol::Use::kDefinesInline) continue;
      for (const SymbolOnSide& other : definers_[keyOf(side, symbol)]) {
        if (other.side == &side) break;
        const bool mayStayApart = (symbol.isHidden || other.symbol->isHidden) &&
                                  (side.unit.target != other.side->unit.target ||
                                   side.unit.programs != other.side->unit.programs);
        if (mayStayApart || !surelyMeet(side, *other.side, mains_) ||
            side.unit.name == other.side->unit.name)
          continue;
        add(crossingAt(Crossing::Way::kInline, other.side, {&side, &symbol}),
            {other.symbol->type, symbol.type});
        break;
      }
    }
  }

  // The project's classes, whether they cross or not.
  void compareOwnClasses(LayoutSide& side) {
    const std::vector<TypeLayout>& types = side.view.pass.types;
    LayoutSide& host = hostSideOf(side, sides_);
    for (TypeId id = 0; id < types.size(); ++id) {
      if (!types[id].isRecord() || types[id].fullKey == 0 || types[id].size == 0 ||
          !side.view.isOwn(types[id].place))
        continue;
      if (!side.isHost()) {
        if (const auto other =
                host.isBuilt() ? host.view.counterpartOf(side.view, id) : std::nullopt)
          addUncrossed({&host, &side}, {*other, id});
        continue;
      }
      std::vector<ClassOnSide>& seen =
          classes_[hashPair(types[id].fullKey, hash64(side.view.pathOf(types[id].place)))];
      const uint64_t shape = shapeOf(side.view, id);
      const auto isTwin = [&](const ClassOnSide& one) {
        return one.shape == shape && one.side->unit.target == side.unit.target;
      };
      if (std::ranges::any_of(seen, isTwin)) continue;
      for (const ClassOnSide& other : seen) {
        if (other.shape != shape && other.side->unit.name != side.unit.name &&
            mayMeet(side, *other.side))
          addUncrossed({other.side, &side}, {other.id, id});
      }
      seen.push_back({&side, id, shape});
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

  struct ClassOnSide {
    LayoutSide* side;
    TypeId id;
    uint64_t shape;
  };

  std::deque<LayoutSide>& sides_;
  size_t mains_;
  std::unordered_map<uint64_t, std::vector<SymbolOnSide>> definers_;
  std::map<SidePair, TypeComparison> comparisons_;
  std::unordered_map<uint64_t, std::vector<ClassOnSide>> classes_;  // By name and file.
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
