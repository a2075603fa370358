#include "compare/stand_ins.h"

#include "describe/type_names.h"

namespace kflags {
namespace {

struct ScalarPart {
  const TypeLayout* type;
  uint64_t offset;  // In bits.
  uint64_t bits;
};

// Of a long array, the first elements stand for all.
void listScalars(TypeIn type, uint64_t offset, uint64_t bits, std::vector<ScalarPart>& parts) {
  constexpr uint64_t kMostElements = 32;
  constexpr size_t kMostParts = 4096;
  if (parts.size() >= kMostParts) return;
  if (type->kind == TypeLayout::Kind::kArray) {
    for (uint64_t i = 0; i < std::min(type->count, kMostElements); ++i)
      listScalars(type.target(), offset + 8 * i * type.target().size(), 0, parts);
  } else if (type->isRecord()) {
    for (const FlatField& field : type.view.fieldsOf(type.id))
      listScalars({type.view, field.member->type}, offset + field.offset, field.member->bits,
                  parts);
  } else {
    parts.push_back({&type.view[type.id], offset, bits > 0 ? bits : 8 * type.size()});
  }
}

bool hasScalar(PassView& view, const std::vector<FlatField>& fields, uint64_t start,
               const ScalarPart& part);

// Whether a type that lies at `start` has a like scalar at the part's place.
bool hasScalar(TypeIn type, uint64_t start, uint64_t bits, const ScalarPart& part) {
  if (bits == 0) bits = 8 * type.size();
  if (part.offset < start || part.offset + part.bits > start + bits) return false;
  if (isByteArray(type) || type->kind == TypeLayout::Kind::kOpaque) return true;
  if (type->isRecord()) return hasScalar(type.view, type.view.fieldsOf(type.id), start, part);
  if (type->kind != TypeLayout::Kind::kArray)
    return bits == part.bits && areLikeScalars(type.view[type.id], *part.type, Signs::kIgnored);
  const uint64_t step = 8 * type.target().size();
  return step > 0 && hasScalar(type.target(), part.offset - (part.offset - start) % step, 0, part);
}

bool hasScalar(PassView& view, const std::vector<FlatField>& fields, uint64_t start,
               const ScalarPart& part) {
  return std::ranges::any_of(fields, [&](const FlatField& field) {
    return hasScalar({view, field.member->type}, start + field.offset, field.member->bits, part);
  });
}

bool covers(TypeIn whole, TypeIn other) {
  std::vector<ScalarPart> parts;
  listScalars(other, 0, 0, parts);
  return std::ranges::all_of(parts,
                             [&](const ScalarPart& part) { return hasScalar(whole, 0, 0, part); });
}

bool isPlainStorage(TypeIn type) {
  if (type->kind == TypeLayout::Kind::kArray)
    return isByteArray(type) || isPlainStorage(type.target());
  return type->kind == TypeLayout::Kind::kUnsigned || type->kind == TypeLayout::Kind::kOpaque;
}

}  // namespace

bool areLikeScalars(const TypeLayout& a, const TypeLayout& b, Signs signs) {
  using Kind = TypeLayout::Kind;
  if (a.kind == b.kind || a.kind == Kind::kOpaque || b.kind == Kind::kOpaque) return true;
  const auto are = [&](Kind one, Kind other) {
    return std::minmax(a.kind, b.kind) == std::minmax(one, other);
  };
  if (are(Kind::kSigned, Kind::kUnsigned)) return signs == Signs::kIgnored;
  // An integer may hold a device's address, or the bits of a half.
  const auto isBits = [](const TypeLayout& type) {
    return type.isInteger() || type.kind == Kind::kPointer ||
           (type.kind == Kind::kFloat && type.size <= 2);
  };
  return isBits(a) && isBits(b);
}

bool haveOtherFloatFormats(TypeIn a, TypeIn b) {
  if (a->name == b->name || a.size() > 8) return false;
  // Each list names one format. The first that matches counts, as "bfloat16" also has "float16".
  constexpr std::array kFormats = {
      "bfloat bf16", "half float16 fp16", "e4m3", "e5m2", "e8m0", "e2m3", "e3m2", "e2m1"};
  const auto formatOf = [&](TypeIn type) {
    const std::string name = lowered(lastWordOf(type->name));
    return std::ranges::find_if(kFormats, [&](std::string_view words) {
      return std::ranges::any_of(split(words, ' '),
                                 [&](std::string_view word) { return has(name, word); });
    });
  };
  return formatOf(a) != formatOf(b) && formatOf(a) != kFormats.end() &&
         formatOf(b) != kFormats.end();
}

bool isPlaceholder(TypeIn type) {
  return type->isRecord() && type->members.size() == 1 &&
         isOneOf(type->members[0].name, "dummy _dummy unused _unused");
}

bool isByteArray(TypeIn type) {
  return type->kind == TypeLayout::Kind::kArray && type.target()->isInteger() &&
         type.target().size() == 1;
}

bool isCoveredBy(TypeIn part, uint64_t offset, uint64_t bits, PassView& view,
                 const std::vector<FlatField>& fields) {
  std::vector<ScalarPart> parts;
  listScalars(part, offset, bits, parts);
  return std::ranges::all_of(
      parts, [&](const ScalarPart& one) { return hasScalar(view, fields, 0, one); });
}

bool standsInFor(TypeIn a, TypeIn b) {
  if (a.size() != b.size()) return false;
  // Two arrays of numbers that differ in their elements are no storage for each other.
  const auto isStorageFor = [](TypeIn storage, TypeIn other) {
    return isByteArray(storage) ||
           (isPlainStorage(storage) &&
            (other->isRecord() || storage->kind == TypeLayout::Kind::kOpaque));
  };
  return isStorageFor(a, b) || isStorageFor(b, a) || (covers(a, b) && covers(b, a));
}

}  // namespace kflags
