#include "compare/field_pairs.h"

namespace kflags {

std::vector<TypeClash::Step> pairFields(TypeIn first, TypeIn second) {
  const BothSides<TypeId> records = {first.id, second.id};
  const BothSides<PassView*> views = {&first.view, &second.view};
  BothSides<std::vector<FlatField>> left = {first.view.fieldsOf(first.id),
                                            second.view.fieldsOf(second.id)};
  std::vector<TypeClash::Step> pairs;
  const auto pairWhere = [&](const auto& belongTogether) {
    std::erase_if(left[0], [&](const FlatField& one) {
      const auto other = std::ranges::find_if(
          left[1], [&](const FlatField& field) { return belongTogether(one, field); });
      if (other == left[1].end()) return false;
      pairs.push_back({records, {one, *other}});
      left[1].erase(other);
      return true;
    });
  };
  // Several bases may have a member of one name.
  pairWhere([&](const FlatField& a, const FlatField& b) {
    return a.member->name == b.member->name &&
           first.view[a.owner].shortKey == second.view[b.owner].shortKey;
  });
  pairWhere(
      [](const FlatField& a, const FlatField& b) { return a.member->name == b.member->name; });
  const size_t named = pairs.size();
  pairWhere([&](const FlatField& a, const FlatField& b) {
    const TypeLayout& type = first.view[a.member->type];
    const bool isOneClass = type.isRecord() && type.shortKey != 0 &&
                            type.shortKey == second.view[b.member->type].shortKey;
    return a.offset == b.offset && !a.isInUnion && !b.isInUnion &&
           (isOneClass || first.view.bitsOf(a) == second.view.bitsOf(b));
  });

  std::vector<TypeClash::Step> steps;
  for (const size_t side : {0, 1}) {
    PassView& view = *views[side];
    // In a union, the fields that both sides have may cover a further one too.
    const auto overlapsPair = [&](const FlatField& field) {
      return std::any_of(pairs.begin(), pairs.begin() + static_cast<ptrdiff_t>(named),
                         [&](const TypeClash::Step& pair) {
                           const FlatField& other = *pair.fields[side];
                           return other.offset < field.offset + view.bitsOf(field) &&
                                  field.offset < other.offset + view.bitsOf(other);
                         });
    };
    for (const FlatField& field : left[side]) {
      const TypeIn type{view, field.member->type};
      if (isByteArray(type) || (field.isInUnion && overlapsPair(field)) ||
          isCoveredBy(type, field.offset, field.member->bits, *views[1 - side], left[1 - side]))
        continue;
      steps.emplace_back(TypeClash::Step{records}).fields[side] = field;
    }
  }
  extend(steps, std::move(pairs));
  // A field that one side adds comes before the one that it has moved.
  std::ranges::stable_sort(steps, {}, [](const TypeClash::Step& step) {
    return std::max(step.fields[0] ? step.fields[0]->offset : 0,
                    step.fields[1] ? step.fields[1]->offset : 0);
  });
  return steps;
}

}  // namespace kflags
