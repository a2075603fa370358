#include "report/wording.h"

#include "describe/type_names.h"
#include "kflags/support/elf.h"
#include "report/side_by_side.h"
#include "report/suspects.h"

namespace kflags {
namespace {

std::string inBoth(SidePair sides, std::string_view first, std::string_view second) {
  return strf("{} in {}, but {} in {}", first, sides[0]->label(), second, sides[1]->label());
}

// A lambda has another name in nvcc's host pass, and none that a user would know in either.
bool isNameless(const TypeLayout& type) {
  return type.name.empty() || type.name.starts_with("__nv_dl_wrapper") ||
         type.name.starts_with("__nv_hdl_wrapper");
}

std::string nameOfType(SidePair sides, BothSides<TypeId> types) {
  return isNameless(sides[0]->view[types[0]]) ? "a lambda or unnamed class"
                                              : sides[0]->view.spelling(types[0]);
}

// Such as "float", or "char (unsigned)" where the two sides spell their types alike.
BothSides<std::string> typeTexts(SidePair sides, BothSides<TypeId> types,
                                 BothSides<uint64_t> bits = {}) {
  BothSides<std::string> texts = {sides[0]->view.spelling(types[0]),
                                  sides[1]->view.spelling(types[1])};
  const bool areSpeltAlike = lastWordOf(texts[0]) == lastWordOf(texts[1]) &&
                             sides[0]->view[types[0]].count == sides[1]->view[types[1]].count;
  for (const size_t side : {0, 1}) {
    if (bits[0] != bits[1] && bits[side] > 0) texts[side] += strf(" : {}", bits[side]);
    if (!areSpeltAlike || bits[0] != bits[1]) continue;
    const auto innermost = [&](size_t of) -> const TypeLayout& {
      const TypeLayout* type = &sides[of]->view[types[of]];
      while (type->target != kNoType) type = &sides[of]->view[type->target];
      return *type;
    };
    const TypeLayout& type = innermost(side);
    texts[side] += type.size != innermost(1 - side).size ? strf(" ({})", counted(type.size, "byte"))
                   : type.kind == TypeLayout::Kind::kPaddedDouble ? " (read as a double)"
                   : type.kind == TypeLayout::Kind::kUnsigned     ? " (unsigned)"
                   : type.kind == TypeLayout::Kind::kSigned       ? " (signed)"
                                                                  : "";
  }
  return texts;
}

std::string sizesOf(SidePair sides, BothSides<TypeId> records) {
  return strf("{} has {}", nameOfType(sides, records),
              inBoth(sides, counted(sides[0]->view.sizeOf(records[0]), "byte"),
                     std::to_string(sides[1]->view.sizeOf(records[1]))));
}

// The sentence on the last step of a clash.
std::string faultOf(SidePair sides, const TypeClash& clash) {
  using Reason = TypeClash::Reason;
  const auto& [records, fields] = clash.steps.back();
  const std::string owner = nameOfType(sides, records);
  if (clash.reason == Reason::kSize) return sizesOf(sides, records);
  if (clash.reason == Reason::kAlignment) {
    const auto alignment = [&](size_t side) {
      return sides[side]->view.alignmentOf(clash.steps.back().records[side]).value_or(0);
    };
    return strf("{} is aligned to {}", owner,
                inBoth(sides, counted(alignment(0), "byte"), strf("to {}", alignment(1))));
  }
  const size_t side = fields[1] ? 1 : 0;
  const std::string name = demangled(fields[side].value().member->name);
  if (!fields[0] || !fields[1])
    return strf("{} has the member {} in {}, but not in {}", owner, name, sides[side]->label(),
                sides[1 - side]->label());
  const TypeMember& a = *fields[0]->member;
  const TypeMember& b = *fields[1]->member;
  if (clash.reason == Reason::kVtableSlot)
    return strf("the virtual function {} has {}", name,
                inBoth(sides, strf("slot {}", a.offset), std::to_string(b.offset)));
  if (clash.reason == Reason::kOffset)
    return strf(
        "the member {} of {} is {}", name, owner,
        inBoth(sides, "at offset " + offsetText(*fields[0]), "at " + offsetText(*fields[1])));
  const BothSides<std::string> texts = typeTexts(sides, {a.type, b.type}, {a.bits, b.bits});
  return strf("the member {} of {} is {}", name, owner, inBoth(sides, texts[0], texts[1]));
}

bool isLongDoubleOnDevice(const CrossingMismatch& found) {
  const std::vector<TypeClash::Step>& steps = found.mismatch.clash.steps;
  const auto isLongDouble = [&](size_t side) {
    const TypeId type =
        steps.empty() ? found.mismatch.types[side] : steps.back().fields[side].value().member->type;
    return found.crossing.sides[side]->view.spelling(type).starts_with("long double");
  };
  return found.mismatch.clash.reason == TypeClash::Reason::kType &&
         found.crossing.sides[0]->isHost() != found.crossing.sides[1]->isHost() &&
         isLongDouble(0) && isLongDouble(1);
}

std::string wayOf(const Crossing& crossing, const LayoutMismatch& mismatch) {
  const auto& [way, sides, name, isFunction, place] = crossing;
  const std::string route = mismatch.route.empty() ? "" : strf(", by way of {}", mismatch.route);
  const std::string onDevice = strf("the {} {}", isFunction ? "kernel" : "device variable", name);
  switch (way) {
    case Crossing::Way::kRegistered: return strf("it crosses through {}{}", onDevice, route);
    case Crossing::Way::kLoaded:
      return strf("it crosses through {}{}, which a program loads as it runs", onDevice, route);
    case Crossing::Way::kLinked:
      return strf("it crosses through {}{}, which {} {} and {} defines", name, route,
                  sides[0]->unit.name, isFunction ? "calls" : "uses", sides[1]->unit.name);
    case Crossing::Way::kRelayed:
      return strf("it crosses through {}{}, from code that only passes a pointer on", name, route);
    case Crossing::Way::kInline:
      return strf(
          "it crosses through {}{}, which both units define; a link keeps only one of the two",
          name, route);
    case Crossing::Way::kNone: break;
  }
  return "no kernel, function or variable takes it from one side to the other, but a copy of its "
         "bytes would be misread";
}

SideSummary summaryOf(const LayoutSide& side, uint64_t size, std::string value = {}) {
  return {side.unit.name, side.isHost() ? "host" : side.view.pass.architecture, size,
          std::move(value)};
}

}  // namespace

LayoutDifference describeMismatch(const CrossingMismatch& found) {
  const auto& [crossing, mismatch] = found;
  const SidePair sides = crossing.sides;
  std::span<const TypeClash::Step> steps = mismatch.clash.steps;
  while (steps.size() > 1 && isNameless(sides[0]->view[steps[0].records[0]]))
    steps = steps.subspan(1);
  LayoutDifference difference{std::string(kLayoutDiffers), originOf(found),
                              crossing.way != Crossing::Way::kNone};
  difference.through = crossing.name;
  const BothSides<TypeId> outer = steps.empty() ? mismatch.types : steps[0].records;
  for (const size_t side : {0, 1})
    difference.sides.push_back(summaryOf(*sides[side], sides[side]->view.sizeOf(outer[side])));
  const AnnotatedLine way =
      lineAt(*sides[1], crossing.place, crossing.name, wayOf(crossing, mismatch));

  // The finding stands at the outermost class that is the project's own, or else where it crosses.
  std::optional<AnnotatedLine> anchor;
  for (const TypeClash::Step& step : steps) {
    difference.names.push_back(nameOfType(sides, step.records));
    for (const size_t side : {0, 1}) {
      const TypeLayout& record = sides[side]->view[step.records[side]];
      difference.declarations.push_back(lineAt(*sides[side], record.place, record.name));
      if (!anchor && sides[side]->view.isOwn(record.place)) anchor = difference.declarations.back();
      if (const std::optional<FlatField>& field = step.fields[side])
        difference.declarations.push_back(lineAt(*sides[side], field->member->place));
    }
  }
  difference.message = anchor.value_or(way);
  difference.declarations.push_back(difference.message);

  if (steps.empty()) {
    const BothSides<std::string> texts = typeTexts(sides, mismatch.types);
    difference.names = {crossing.name.substr(0, crossing.name.find('('))};
    difference.message.text = strf(
        "{}{}{} is {}",
        mismatch.role.empty()
            ? ""
            : mismatch.role + (has(mismatch.role, " of ") ? ", by way of " : " of "),
        crossing.name, has(mismatch.role, " of ") ? "," : "", inBoth(sides, texts[0], texts[1]));
  } else {
    const std::string fault = faultOf(sides, mismatch.clash);
    difference.message.text =
        difference.sides[0].size != difference.sides[1].size ? sizesOf(sides, outer)
        : steps.size() > 1 ? strf("{} has another layout in {} than in {}", difference.names[0],
                                  sides[0]->label(), sides[1]->label())
                           : fault;
    if (mismatch.clash.reason != TypeClash::Reason::kVtableSlot)
      difference.table = sideBySide(sides, steps[0]);
    if (steps.size() > 1 && mismatch.clash.reason != TypeClash::Reason::kVtableSlot)
      extend(difference.table, sideBySide(sides, steps.back()));
    if (fault != difference.message.text) difference.notes.push_back({"", 0, "", fault});
  }
  if (isLongDoubleOnDevice(found)) {
    difference.cause = "long double";
    difference.help = "device code has no long double; use double in what the two sides share";
  }
  difference.notes.push_back(anchor ? way : AnnotatedLine{"", 0, "", way.text});
  return difference;
}

LayoutDifference describeMismatch(const ConstantMismatch& found) {
  const auto& [sides, constants, values] = found;
  const std::string& name = constants[0]->name;
  LayoutDifference difference{std::string(kConstantDiffers),
                              strf("{}:{}", sides[0]->view.pathOf(constants[0]->place), name),
                              true,
                              {name}};
  difference.message = lineAt(*sides[0], constants[0]->place, name,
                              strf("{} is {}", name, inBoth(sides, values[0], values[1])));
  for (const size_t side : {0, 1}) {
    difference.declarations.push_back(lineAt(*sides[side], constants[side]->place));
    difference.notes.push_back(lineAt(*sides[side], constants[side]->use, name,
                                      strf("{} uses it here", sides[side]->label())));
    difference.sides.push_back(summaryOf(*sides[side], 0, values[side]));
  }
  return difference;
}

}  // namespace kflags
