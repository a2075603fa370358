#include "compare/inline_check.h"

namespace kflags {

void InlineCheck::confirm(CrossingMismatch& found) {
  const SidePair sides = found.crossing.sides;
  const auto isUnoptimised = [&](const LayoutSide* side) {
    return build_.setupOf(side->index).command.isUnoptimised();
  };
  if (!found.crossing.isFunction || std::ranges::all_of(sides, isUnoptimised)) return;
  found.crossing = {Crossing::Way::kNone, sides};
  const std::string origin = originOf(found);
  if (!tried_.emplace(origin, sides).second) return;
  describeAsBuilt(sides);
  LayoutSide first{sides[0]->index, sides[0]->unit, PassView(asBuilt_.at(sides[0]->index)), false};
  LayoutSide second{sides[1]->index, sides[1]->unit, PassView(asBuilt_.at(sides[1]->index)), false};
  for (const CrossingMismatch& kept : compareInlineSymbols({&first, &second})) {
    if (originOf(kept) != origin) continue;
    found.crossing = {Crossing::Way::kInline, sides, kept.crossing.name};
    return;
  }
}

void InlineCheck::describeAsBuilt(SidePair sides) {
  std::vector<size_t> units;
  for (const LayoutSide* side : sides) {
    if (asBuilt_.try_emplace(side->index).second) units.push_back(side->index);
  }
  Strings failures(units.size());
  build_.inParallel(units.size(), [&](size_t i) {
    build_.runExtra(units[i], {.purpose = "optimise", .optimisation = Optimisation::kAsBuilt},
                    [&](const CompilerRun& run, const DescribingCompiler& /*compiler*/) {
                      if (run.isOk)
                        asBuilt_.at(units[i]) = DescribingCompiler::layoutsOf(run)[0];
                      else
                        failures[i] = run.messages;
                    });
  });
  for (size_t i = 0; i < units.size(); ++i) {
    if (!failures[i].empty())
      gaps_.push_back({LayoutGap::Kind::kUnit, build_.units[units[i]].name,
                       "its optimised compile failed", failures[i]});
  }
}

}  // namespace kflags
