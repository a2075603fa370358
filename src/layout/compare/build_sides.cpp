#include "compare/build_sides.h"

namespace kflags {
namespace {

bool shareProgram(const LayoutUnit& a, const LayoutUnit& b) {
  return std::ranges::any_of(a.programs,
                             [&](size_t program) { return b.programs.contains(program); });
}

}  // namespace

std::string LayoutSide::label() const {
  if (!isHost()) return strf("{} for {}", unit.name, view.pass.architecture);
  return unit.passes.size() > 1 ? "the host pass of " + unit.name : unit.name;
}

std::deque<LayoutSide> sidesOf(const DescribedBuild& build) {
  const uint64_t mainKey = hash64("main");
  const auto isMain = [&](const LinkedSymbol& one) {
    return one.key == mainKey && one.use == LinkedSymbol::Use::kDefines;
  };
  std::deque<LayoutSide> sides;
  for (size_t index = 0; index < build.units.size(); ++index) {
    const DescribedBuild::Unit& unit = build.units[index];
    for (const PassLayouts& pass : unit.passes)
      sides.push_back(
          {index, unit, PassView(pass), std::ranges::any_of(unit.passes[0].symbols, isMain)});
  }
  return sides;
}

LayoutSide& hostSideOf(const LayoutSide& side, std::deque<LayoutSide>& sides) {
  return *std::ranges::lower_bound(sides, side.index, {}, &LayoutSide::index);
}

size_t countMains(const std::deque<LayoutSide>& sides) {
  return std::ranges::count_if(
      sides, [](const LayoutSide& side) { return side.isHost() && side.definesMain; });
}

bool mayMeet(const LayoutSide& a, const LayoutSide& b) {
  if (a.index == b.index) return true;
  if (a.definesMain && b.definesMain) return false;
  // No link has an image, which a program loads as it runs.
  return a.unit.isImage || b.unit.isImage || a.unit.programs.empty() || b.unit.programs.empty() ||
         shareProgram(a.unit, b.unit);
}

bool surelyLinked(const LayoutSide& a, const LayoutSide& b) { return shareProgram(a.unit, b.unit); }

bool shareHeader(const LayoutSide& a, const LayoutSide& b) {
  return std::ranges::any_of(a.view.pass.files, [&](const PassFile& file) {
    return file.isOwn && std::ranges::count(b.view.pass.files, file.path, &PassFile::path) > 0;
  });
}

bool surelyMeet(const LayoutSide& a, const LayoutSide& b, size_t mains) {
  if (!mayMeet(a, b)) return false;
  return shareProgram(a.unit, b.unit) ||
         (a.unit.target == b.unit.target && (!a.unit.target.empty() || mains <= 1));
}

}  // namespace kflags
