#include "compare/own_classes.h"

namespace kflags {
namespace {

struct ClassOnSide {
  LayoutSide* side;
  TypeId id;
  uint64_t shape;
};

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

}  // namespace

std::vector<std::pair<SidePair, BothSides<TypeId>>> pairOwnClasses(std::deque<LayoutSide>& sides) {
  std::vector<std::pair<SidePair, BothSides<TypeId>>> pairs;
  std::unordered_map<uint64_t, std::vector<ClassOnSide>> classes;  // By name and file.
  for (LayoutSide& side : sides) {
    LayoutSide& host = hostSideOf(side, sides);
    const std::vector<TypeLayout>& types = side.view.pass.types;
    for (TypeId id = 0; id < types.size() && host.isBuilt(); ++id) {
      const TypeLayout& type = types[id];
      if (!type.isRecord() || type.fullKey == 0 || type.size == 0 || !side.view.isOwn(type.place))
        continue;
      if (!side.isHost()) {
        if (const auto other = host.view.counterpartOf(side.view, id))
          pairs.push_back({{&host, &side}, {*other, id}});
        continue;
      }
      std::vector<ClassOnSide>& seen =
          classes[hashPair(type.fullKey, hash64(side.view.pathOf(type.place)))];
      const uint64_t shape = shapeOf(side.view, id);
      const auto isTwin = [&](const ClassOnSide& one) {
        return one.shape == shape && one.side->unit.target == side.unit.target;
      };
      if (std::ranges::any_of(seen, isTwin)) continue;
      for (const ClassOnSide& other : seen) {
        if (other.shape != shape && other.side->unit.name != side.unit.name &&
            mayMeet(side, *other.side))
          pairs.push_back({{other.side, &side}, {other.id, id}});
      }
      seen.push_back({&side, id, shape});
    }
  }
  return pairs;
}

}  // namespace kflags
