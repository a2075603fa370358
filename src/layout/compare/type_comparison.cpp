#include "compare/type_comparison.h"

#include "compare/field_pairs.h"
#include "describe/type_names.h"
#include "kflags/support/elf.h"

namespace kflags {
namespace {

std::vector<TypeClash> clashUnless(bool areAlike) {
  return areAlike ? std::vector<TypeClash>() : std::vector<TypeClash>{{TypeClash::Reason::kType}};
}

TypeIn elementOf(TypeIn type) {
  return type->kind == TypeLayout::Kind::kArray ? elementOf(type.target()) : type;
}

bool mayDifferInAlignment(TypeIn a, TypeIn b) {
  const bool bothState = a.view.pass.statesAlignment && b.view.pass.statesAlignment;
  if (bothState ? a.view.likelyAlignment(a.id) != b.view.likelyAlignment(b.id)
                : a.view.alignmentRequestOf(a.id) != b.view.alignmentRequestOf(b.id))
    return true;
  // Packing on one side may lower the alignment. Where both have it, compilers disagree on whether
  // it wins against a stated alignment.
  const auto [fewer, more] = std::minmax(a.view.pass.usesPacking, b.view.pass.usesPacking);
  return more && a.view.isOwn(a->place) &&
         (!fewer || a.view.holdsAlignedType(a.id) || b.view.holdsAlignedType(b.id));
}

}  // namespace

BothSides<TypeId> TypeComparison::withoutAliases(BothSides<TypeId> types) const {
  return {views_[0]->withoutAliases(types[0]), views_[1]->withoutAliases(types[1])};
}

std::vector<LayoutMismatch> TypeComparison::compare(BothSides<TypeId> types) {
  if (types[0] != kNoType && types[1] != kNoType) {
    enqueue({types});
  } else {
    for (const size_t side : {0, 1}) enqueueByName(side, types[side]);
  }
  std::vector<LayoutMismatch> mismatches;
  while (!queue_.empty()) {
    current_ = std::move(queue_.front());
    currentMember_ = nullptr;
    queue_.pop_front();
    const BothSides<TypeId> pair = current_.types;
    if (on(0, pair)->kind == TypeLayout::Kind::kFunction &&
        on(1, pair)->kind == TypeLayout::Kind::kFunction) {
      enqueueSignature(current_);
      continue;
    }
    // Options decide the sign of a plain char, though both sides name the same type.
    const Signs signs = on(0, pair)->name == on(1, pair)->name ? Signs::kMatter : Signs::kIgnored;
    for (TypeClash& clash : valueClashes(pair, signs))
      mismatches.push_back({pair, std::move(clash), current_.role, current_.route});
  }
  return mismatches;
}

std::vector<TypeClash> TypeComparison::clashesOf(BothSides<TypeId> types) {
  std::vector<TypeClash> clashes = valueClashes(types, Signs::kMatter);
  queue_.clear();
  return clashes;
}

void TypeComparison::enqueue(Root root) {
  // A number leads nowhere, and is reported for each function or variable that has it.
  if (on(0, root.types)->isNumber() || reached_.insert(withoutAliases(root.types)).second)
    queue_.push_back(std::move(root));
}

void TypeComparison::enqueueByName(size_t side, TypeId start) {
  PassView& view = *views_[side];
  for (std::vector<TypeId> open = {start}; !open.empty();) {
    const TypeId id = open.back();
    open.pop_back();
    if (!searched_[side].insert(id).second) continue;
    const TypeLayout& type = view.pass.types[id];
    const bool isOwnAlias = type.kind == TypeLayout::Kind::kAlias && type.fullKey != 0;
    const bool mayDiffer = isOwnAlias || type.isRecord() || type.kind == TypeLayout::Kind::kEnum ||
                           type.kind == TypeLayout::Kind::kFloat;
    if (const std::optional<TypeId> other =
            mayDiffer ? views_[1 - side]->counterpartOf(view, id) : std::nullopt) {
      if (isPlaceholder({view, id}) || isPlaceholder({*views_[1 - side], *other})) continue;
      enqueue({side == 0 ? BothSides<TypeId>{id, *other} : BothSides<TypeId>{*other, id},
               "the type " + type.name});
      continue;
    }
    if (type.isRecord()) opaque_.push_back({side, id});
    open.push_back(type.target);
    for (const TypeMember& member : type.members) open.push_back(member.type);
  }
}

void TypeComparison::enqueueSignature(const Root& root) {
  const TypeLayout& first = (*views_[0])[root.types[0]];
  const TypeLayout& second = (*views_[1])[root.types[1]];
  // A callback or a virtual function is named, as it is not the function that crosses.
  const std::string owner = root.route.empty() && root.role.empty()
                                ? ""
                                : " of " + (root.route.empty() ? root.role : root.route);
  enqueue({{first.target, second.target}, "the result" + owner, root.route});
  // A declaration in C may lack its parameters, and a constructor may have hidden ones.
  if (first.members.size() != second.members.size()) {
    for (const size_t side : {0, 1}) enqueueByName(side, root.types[side]);
    return;
  }
  for (size_t i = 0; i < first.members.size(); ++i)
    enqueue({{first.members[i].type, second.members[i].type},
             strf("parameter {}{}", i + 1, owner),
             root.route});
}

std::vector<TypeClash> TypeComparison::valueClashes(BothSides<TypeId> types, Signs signs) {
  using Kind = TypeLayout::Kind;
  types = withoutAliases(types);
  const TypeIn a = on(0, types);
  const TypeIn b = on(1, types);
  if (a->isRecord() && b->kind == Kind::kUndefined) opaque_.push_back({0, a.id});
  if (b->isRecord() && a->kind == Kind::kUndefined) opaque_.push_back({1, b.id});
  if (a->kind <= Kind::kUndefined || b->kind <= Kind::kUndefined) return {};
  if (haveOtherFloatFormats(a, b)) return clashUnless(false);
  if (a->isRecord() && b->isRecord()) return recordClashes(types);
  if (a->kind == Kind::kPointer && b->kind == Kind::kPointer)
    return clashUnless(a.size() == b.size() && pointToLikeTypes(types));
  const bool haveRows = a.target()->kind == Kind::kArray && b.target()->kind == Kind::kArray;
  const bool haveOneCount = a->count == b->count || a->count == 0 || b->count == 0;
  if (a->kind == Kind::kArray && b->kind == Kind::kArray &&
      (haveOneCount || a.size() != b.size() || haveRows)) {
    const bool holdsText = a.target()->name == "char" || b.target()->name == "char";
    std::vector<TypeClash> clashes =
        valueClashes({a->target, b->target}, holdsText ? Signs::kIgnored : signs);
    return clashes.empty() ? clashUnless(haveOneCount) : clashes;
  }
  if (a->isAggregate() || b->isAggregate()) return clashUnless(standsInFor(a, b));
  return clashUnless(a.size() == b.size() &&
                     areLikeScalars((*views_[0])[a.id], (*views_[1])[b.id], signs));
}

// Classes and functions are compared later, each by itself.
bool TypeComparison::pointToLikeTypes(BothSides<TypeId> pointers) {
  using Kind = TypeLayout::Kind;
  const TypeIn a = elementOf(on(0, pointers).target());
  const TypeIn b = elementOf(on(1, pointers).target());
  const auto isBytes = [](TypeIn type) {
    return type->kind == Kind::kVoid || (type->isInteger() && type.size() == 1);
  };
  // Bytes stand for anything, but not under an alias that both sides point to.
  const TypeLayout& alias = a.view.pass.types[on(0, pointers)->target];
  const bool isOneAlias = alias.kind == Kind::kAlias && alias.fullKey != 0 && a->isNumber() &&
                          b->isNumber() &&
                          alias.shortKey == b.view.pass.types[on(1, pointers)->target].shortKey;
  if (((isBytes(a) || isBytes(b)) && !isOneAlias) || isPlaceholder(a) || isPlaceholder(b))
    return true;
  const auto isLeftForLater = [](TypeIn type) {
    return type->isRecord() || type->kind == Kind::kUndefined || type->kind == Kind::kFunction;
  };
  if (isLeftForLater(a) && isLeftForLater(b)) {
    const std::string& route = current_.route;
    const std::string member = currentMember_ != nullptr ? currentMember_->name : "";
    if (haveOtherFloatFormats(a, b)) return false;
    enqueue({{a.id, b.id},
             current_.role,
             route.empty() || member.empty() ? route + member : joined(route, "->", member)});
    return true;
  }
  // A pointer to vectors may stand for one to their numbers.
  const auto startsWith = [](TypeIn whole, TypeIn part) {
    return whole->isRecord() && isCoveredBy(part, 0, 0, whole.view, whole.view.fieldsOf(whole.id));
  };
  return startsWith(a, b) || startsWith(b, a) ||
         valueClashes({a.id, b.id}, Signs::kIgnored).empty();
}

std::vector<TypeClash> TypeComparison::recordClashes(BothSides<TypeId> records) {
  if (const auto known = records_.find(records); known != records_.end()) return known->second;
  const TypeIn a = on(0, records);
  const TypeIn b = on(1, records);
  std::vector<TypeClash> clashes;
  // Once a field has moved, the offsets of the later ones differ because of that, and fields with
  // other names can no longer be paired by their places.
  bool hasShifted = false;
  // Its long double only gives it an alignment.
  const bool holdsData = !a->name.ends_with("max_align_t");
  const std::vector<TypeClash::Step> steps =
      holdsData ? pairFields(a, b) : std::vector<TypeClash::Step>();
  const auto lacksAny = [&](size_t side) {
    return std::ranges::any_of(steps,
                               [&](const TypeClash::Step& step) { return !step.fields[side]; });
  };
  const bool mayBeRenamed = lacksAny(0) && lacksAny(1);
  for (const TypeClash::Step& step : steps) {
    const auto& [first, second] = step.fields;
    std::vector<TypeClash> found = fieldClashes(step);
    if (found.empty()) continue;
    const bool isOnlyMoved =
        found[0].reason == TypeClash::Reason::kOffset && found[0].steps.size() == 1;
    if (hasShifted && (isOnlyMoved || (mayBeRenamed && (!first || !second)))) continue;
    hasShifted = hasShifted || !first || !second || first->offset != second->offset ||
                 a.view.bitsOf(*first) != b.view.bitsOf(*second);
    extend(clashes, std::move(found));
  }
  const std::optional<uint64_t> alignment = a.view.alignmentOf(a.id);
  const std::optional<uint64_t> other = b.view.alignmentOf(b.id);
  if (clashes.empty() && a.size() != b.size() && a.size() > 0 && b.size() > 0) {
    clashes.push_back({TypeClash::Reason::kSize, {{records}}});
  } else if (clashes.empty() && alignment && other && alignment != other) {
    clashes.push_back({TypeClash::Reason::kAlignment, {{records}}});
  } else if (clashes.empty() && (!alignment || !other) && mayDifferInAlignment(a, b)) {
    alignmentDoubts.push_back(records);
  }
  compareVirtualParts(records, clashes);
  constexpr size_t kMostClashes = 64;
  if (clashes.size() > kMostClashes) clashes.erase(clashes.begin() + kMostClashes, clashes.end());
  return records_[records] = std::move(clashes);
}

std::vector<TypeClash> TypeComparison::fieldClashes(const TypeClash::Step& step) {
  using Reason = TypeClash::Reason;
  const auto& [first, second] = step.fields;
  if (!first || !second) return {{Reason::kOnlyOnOneSide, {step}}};
  const TypeMember& a = *first->member;
  const TypeMember& b = *second->member;
  currentMember_ = &b;
  const Signs signs = a.name == b.name ? Signs::kMatter : Signs::kIgnored;
  // Only the width of a bit-field matters, and not the size of its type.
  std::vector<TypeClash> clashes =
      a.bits > 0 || b.bits > 0
          ? clashUnless(views_[0]->bitsOf(*first) == views_[1]->bitsOf(*second) &&
                        areLikeScalars((*views_[0])[a.type], (*views_[1])[b.type], signs))
          : valueClashes({a.type, b.type}, signs);
  for (TypeClash& clash : clashes) clash.steps.insert(clash.steps.begin(), step);
  if (clashes.empty() && first->offset != second->offset)
    clashes.push_back({Reason::kOffset, {step}});
  return clashes;
}

// A virtual base has no fixed offset. Bases' virtual functions count as the class's own.
void TypeComparison::compareVirtualParts(BothSides<TypeId> records,
                                         std::vector<TypeClash>& clashes) {
  using MemberKind = TypeMember::Kind;
  const auto identity = [&](size_t side, const TypeMember& member) {
    return std::tuple(member.kind, std::string_view(member.name),
                      member.name.empty() ? (*views_[side])[member.type].shortKey : 0);
  };
  for (const TypeMember& a : on(0, records)->members) {
    if (a.kind == MemberKind::kField || (a.kind == MemberKind::kVirtualFunction && a.name.empty()))
      continue;
    const std::vector<TypeMember>& others = on(1, records)->members;
    const auto b = std::ranges::find_if(
        others, [&](const TypeMember& one) { return identity(1, one) == identity(0, a); });
    if (b == others.end()) continue;
    if (a.kind == MemberKind::kBase) {
      compareVirtualParts(withoutAliases({a.type, b->type}), clashes);
      continue;
    }
    enqueue({{a.type, b->type},
             current_.role,
             a.name.empty() ? current_.route : lastWordOf(demangled(a.name))});
    if (a.kind == MemberKind::kVirtualFunction && a.offset != b->offset && clashes.empty())
      clashes.push_back(
          {TypeClash::Reason::kVtableSlot,
           {{records,
             {FlatField{&a, 0, records[0], false}, FlatField{&*b, 0, records[1], false}}}}});
  }
}

}  // namespace kflags
