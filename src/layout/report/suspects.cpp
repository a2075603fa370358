#include "report/suspects.h"

#include "describe/type_names.h"

namespace kflags {
namespace {

void addSuspects(std::vector<Suspect>& suspects, BothSides<AnnotatedLine> lines) {
  const bool isOneLine = lines[0].file == lines[1].file && lines[0].line == lines[1].line;
  for (AnnotatedLine& line : lines) {
    if (!line.file.empty()) suspects.push_back({std::move(line), isOneLine});
  }
}

// Each alias on the way to the two types, and the types themselves.
void addTypeSuspects(std::vector<Suspect>& suspects, SidePair sides, BothSides<TypeId> types) {
  while (types[0] != kNoType || types[1] != kNoType) {
    const BothSides<const TypeLayout*> both = {&sides[0]->view.pass.types[types[0]],
                                               &sides[1]->view.pass.types[types[1]]};
    addSuspects(suspects, {lineAt(*sides[0], both[0]->place), lineAt(*sides[1], both[1]->place)});
    types = {both[0]->target, both[1]->target};
  }
}

}  // namespace

AnnotatedLine lineAt(const LayoutSide& side, CodePlace place, std::string_view name,
                     std::string text) {
  return {side.view.pathOf(place), place.line, lastWordOf(name), std::move(text)};
}

std::vector<Suspect> suspectsOf(const CrossingMismatch& found) {
  const SidePair sides = found.crossing.sides;
  const std::vector<TypeClash::Step>& steps = found.mismatch.clash.steps;
  std::vector<Suspect> suspects;
  if (steps.empty()) addTypeSuspects(suspects, sides, found.mismatch.types);
  for (size_t depth = steps.size(); depth-- > 0;) {
    const TypeClash::Step& step = steps[depth];
    BothSides<AnnotatedLine> lines;
    BothSides<TypeId> types = {};
    for (const size_t side : {0, 1}) {
      const std::optional<FlatField>& field = step.fields[side];
      if (field) lines[side] = lineAt(*sides[side], field->member->place);
      if (field) types[side] = field->member->type;
    }
    addSuspects(suspects, lines);
    if (types[0] != kNoType && types[1] != kNoType) addTypeSuspects(suspects, sides, types);
    addTypeSuspects(suspects, sides, step.records);
    // Padding, an empty member or a virtual function that only one side has moves the others.
    for (const size_t side : {0, 1}) {
      const std::vector<TypeMember>& others = sides[1 - side]->view[step.records[1 - side]].members;
      for (const TypeMember& member : sides[side]->view[step.records[side]].members) {
        const bool isShared = std::ranges::any_of(
            others, [&](const TypeMember& other) { return other.place.line == member.place.line; });
        if (member.place.file != 0)
          suspects.push_back({lineAt(*sides[side], member.place), isShared});
      }
    }
  }
  return suspects;
}

std::vector<Suspect> suspectsOf(const ConstantMismatch& found) {
  std::vector<Suspect> suspects;
  addSuspects(suspects, {lineAt(*found.sides[0], found.constants[0]->place),
                         lineAt(*found.sides[1], found.constants[1]->place)});
  return suspects;
}

}  // namespace kflags
