#include "compare/pass_view.h"

#include "describe/type_names.h"

namespace kflags {

TypeId PassView::withoutAliases(TypeId id) const {
  while (pass.types[id].kind == TypeLayout::Kind::kAlias) id = pass.types[id].target;
  return id;
}

uint64_t PassView::sizeOf(TypeId id) const {
  const TypeLayout& type = (*this)[id];
  return type.kind == TypeLayout::Kind::kArray ? type.count * sizeOf(type.target) : type.size;
}

uint64_t PassView::bitsOf(const FlatField& field) const {
  return field.member->bits > 0 ? field.member->bits : 8 * sizeOf(field.member->type);
}

std::optional<uint64_t> PassView::alignmentOf(TypeId id) {
  if (const auto learnt = learntAlignments_.find(withoutAliases(id));
      learnt != learntAlignments_.end())
    return learnt->second;
  return pass.statesAlignment && !pass.usesPacking
             ? std::optional(likelyAlignment(withoutAliases(id)))
             : std::nullopt;
}

// DWARF states only an alignment that the source asks for, and says nothing of packing. So a class
// has the largest alignment of its members that their offsets and its size allow.
uint64_t PassView::likelyAlignment(TypeId id) {
  if (const auto known = alignments_.find(id); known != alignments_.end()) return known->second;
  const TypeLayout& type = pass.types[id];
  uint64_t alignment = 1;
  if (type.isRecord()) {
    uint64_t packing = type.size & -type.size;
    for (const TypeMember& member : type.members) {
      if (member.kind == TypeMember::Kind::kVirtualFunction) continue;
      const uint64_t own = std::max(member.alignment, likelyAlignment(member.type));
      alignment = std::max(alignment, own);
      const uint64_t offset = member.offset / 8;
      if (member.bits == 0 && offset % own != 0) packing = std::min(packing, offset & -offset);
    }
    alignment = std::max<uint64_t>(1, std::min(alignment, packing));
  } else if (type.kind == TypeLayout::Kind::kAlias ||
             (type.kind == TypeLayout::Kind::kArray && !type.isVector)) {
    alignment = likelyAlignment(type.target);
  } else {
    const uint64_t size = sizeOf(id) / (type.kind == TypeLayout::Kind::kOpaque ? 2 : 1);
    alignment = std::max<uint64_t>(1, size & -size);
  }
  return alignments_[id] = std::max(alignment, type.alignment);
}

uint64_t PassView::alignmentRequestOf(TypeId id) const {
  if (pass.alignedClasses.empty()) return 0;
  const uint64_t word = hash64(lastWordOf((*this)[id].name));
  uint64_t sum = 0;
  for (const AlignmentRequest& request : pass.alignedClasses)
    sum += request.word == word ? request.specifiers : 0;
  return sum;
}

bool PassView::holdsAlignedType(TypeId id) const {
  const TypeLayout& type = (*this)[id];
  if (type.alignment > 0) return true;
  if (type.kind == TypeLayout::Kind::kArray) return holdsAlignedType(type.target);
  return type.isRecord() && std::ranges::any_of(type.members, [&](const TypeMember& member) {
           return member.alignment > 0 || holdsAlignedType(member.type);
         });
}

bool PassView::isEmptyClass(TypeId id) {
  return (*this)[id].isRecord() && fieldsOf(id).empty() &&
         std::ranges::count((*this)[id].members, TypeMember::Kind::kVirtualBase,
                            &TypeMember::kind) == 0;
}

const std::vector<FlatField>& PassView::fieldsOf(TypeId record) {
  record = withoutAliases(record);
  if (const auto known = fields_.find(record); known != fields_.end()) return known->second;
  const bool isUnion = pass.types[record].kind == TypeLayout::Kind::kUnion;
  std::vector<FlatField> fields;
  for (const TypeMember& member : pass.types[record].members) {
    const bool isBase = member.kind == TypeMember::Kind::kBase;
    if ((!isBase && member.kind != TypeMember::Kind::kField) || isEmptyClass(member.type)) continue;
    const TypeLayout& type = (*this)[member.type];
    if (!member.name.empty() || !type.isRecord()) {
      fields.push_back({&member, member.offset, record, isUnion});
      continue;
    }
    for (const FlatField& inner : fieldsOf(member.type)) {
      fields.push_back({inner.member, member.offset + inner.offset, isBase ? inner.owner : record,
                        isUnion || inner.isInUnion});
    }
  }
  std::ranges::stable_sort(fields, {}, &FlatField::offset);
  return fields_[record] = std::move(fields);
}

std::optional<TypeId> PassView::counterpartOf(const PassView& other, TypeId id) {
  if (!byShortKey_) {
    byShortKey_.emplace();
    for (TypeId one = 0; one < pass.types.size(); ++one) {
      const TypeLayout& type = pass.types[one];
      if (type.kind != TypeLayout::Kind::kUndefined && (type.shortKey != 0 || type.isRecord()))
        byShortKey_->emplace(type.shortKey, one);
    }
  }
  const TypeLayout& wanted = other.pass.types[id];
  const bool isAlias = wanted.kind == TypeLayout::Kind::kAlias;
  const bool hasFullName = wanted.shortKey != 0 && pass.hasScopes && other.pass.hasScopes;
  std::vector<TypeId> inFile;
  std::vector<TypeId> onLine;
  const auto [first, last] = byShortKey_->equal_range(wanted.shortKey);
  for (auto one = first; one != last; ++one) {
    const TypeLayout& type = pass.types[one->second];
    const bool isInFile = pathOf(type.place) == other.pathOf(wanted.place);
    // Two files may each have a private alias of one name.
    if (isAlias != (type.kind == TypeLayout::Kind::kAlias) || (isAlias && !isInFile)) continue;
    if (hasFullName ? type.fullKey != wanted.fullKey : !isInFile) continue;
    // A member of a template has the same short name and place in each instance.
    if (!hasFullName && wanted.shortKey != 0 && (has(type.name, ">::") || has(wanted.name, ">::")))
      continue;
    inFile.push_back(one->second);
    if (isInFile && type.place.line == wanted.place.line) onLine.push_back(one->second);
  }
  if (onLine.size() == 1) return onLine[0];
  return inFile.size() == 1 && wanted.shortKey != 0 ? std::optional(inFile[0]) : std::nullopt;
}

std::string PassView::spelling(TypeId id) const {
  using Kind = TypeLayout::Kind;
  std::string bounds;
  for (; (*this)[id].kind == Kind::kArray; id = (*this)[id].target)
    bounds += (*this)[id].count > 0 ? strf("[{}]", (*this)[id].count) : "[]";
  const TypeLayout& type = (*this)[id];
  switch (type.kind) {
    case Kind::kVoid: return "void" + bounds;
    case Kind::kFunction: return "function" + bounds;
    case Kind::kPointer: return spelling(type.target) + "*" + bounds;
    case Kind::kPaddedDouble: return "long double" + bounds;
    default: return (type.name.empty() ? "(unnamed)" : type.name) + bounds;
  }
}

}  // namespace kflags
