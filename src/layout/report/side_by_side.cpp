#include "report/side_by_side.h"

#include "describe/type_names.h"

namespace kflags {
namespace {

std::string fieldText(PassView& view, const FlatField& field) {
  const TypeMember& member = *field.member;
  const std::string type = shownName(view.spelling(member.type), 32);
  const size_t bounds = view[member.type].kind == TypeLayout::Kind::kArray
                            ? std::min(type.find('['), type.size())
                            : type.size();
  return strf("{:>4}  {} {}{}{}", offsetText(field), type.substr(0, bounds), member.name,
              type.substr(bounds), member.bits > 0 ? strf(" : {}", member.bits) : "");
}

std::string sizeText(PassView& view, TypeId record, bool withAlignment) {
  return counted(view.sizeOf(record), "byte") +
         (withAlignment ? strf(", aligned to {}", view.alignmentOf(record).value_or(0)) : "");
}

}  // namespace

std::string offsetText(const FlatField& field) {
  return field.member->bits > 0 ? strf("{}:{}", field.offset / 8, field.offset % 8)
                                : std::to_string(field.offset / 8);
}

Strings sideBySide(SidePair sides, const TypeClash::Step& step) {
  constexpr size_t kMostRows = 6;
  const BothSides<const std::vector<FlatField>*> fields = {
      &sides[0]->view.fieldsOf(step.records[0]), &sides[1]->view.fieldsOf(step.records[1])};
  size_t marked = SIZE_MAX;
  for (const size_t side : {0, 1}) {
    const std::optional<FlatField>& own = step.fields[side];
    const auto found = std::ranges::find_if(*fields[side], [&](const FlatField& one) {
      return own && one.member == own->member && one.offset == own->offset;
    });
    if (found != fields[side]->end())
      marked = std::min<size_t>(marked, found - fields[side]->begin());
  }
  const size_t count = std::max(fields[0]->size(), fields[1]->size());
  const size_t end = marked == SIZE_MAX ? count : marked + 1;
  const size_t start = end - std::min(end, kMostRows);

  // The finding's first line has the whole paths.
  const auto heading = [&](size_t side) {
    return replaceAll(sides[side]->label(), sides[side]->unit.name,
                      fileName(sides[side]->unit.name));
  };
  Table table;
  table.add({shownName(sides[sides[0]->view.pass.hasScopes ? 0 : 1]->view.spelling(
                           step.records[sides[0]->view.pass.hasScopes ? 0 : 1]),
                       24) +
                 ":",
             heading(0), heading(1)});
  if (start > 0) table.add({"", " ...", " ..."});
  for (size_t row = start; row < end; ++row) {
    const auto cell = [&](size_t side) {
      return row < fields[side]->size() ? fieldText(sides[side]->view, (*fields[side])[row]) : "";
    };
    table.add({row == marked ? "  differs" : "", cell(0), cell(1)});
  }
  const bool knowsAlignments =
      sides[0]->view.alignmentOf(step.records[0]) && sides[1]->view.alignmentOf(step.records[1]);
  table.add({"  in all", sizeText(sides[0]->view, step.records[0], knowsAlignments),
             sizeText(sides[1]->view, step.records[1], knowsAlignments)});
  const std::string text = table.render(Color::kOff, "");
  Strings lines;
  for (std::string_view rest = text; !rest.empty();) lines.emplace_back(takeLine(rest));
  return lines;
}

}  // namespace kflags
