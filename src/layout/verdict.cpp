#include "verdict.h"

#include "compare/inline_check.h"
#include "compare/rounds.h"
#include "report/causes.h"
#include "report/wording.h"

namespace kflags {
namespace {

// What only the libraries' own inline functions share is for their authors to keep alike.
bool holdsOwnClass(const CrossingMismatch& found) {
  const PassView& view = found.crossing.sides[0]->view;
  return std::ranges::any_of(found.mismatch.clash.steps, [&](const TypeClash::Step& step) {
    return view.isOwn(view[step.records[0]].place);
  });
}

// One mismatch for each origin, outermost type and member, since the user may silence each. An
// origin that crosses anywhere gives no notes.
std::vector<CrossingMismatch> chooseMismatches(BuildComparison& comparison, DescribedBuild& build) {
  InlineCheck inlineCheck(build, comparison.gaps);
  std::set<std::string> crossingOrigins;
  std::set<std::tuple<std::string, std::string, bool>> seen;
  std::vector<CrossingMismatch> chosen;
  for (CrossingMismatch& found : comparison.mismatches) {
    const std::string origin = originOf(found);
    const bool isInline = found.crossing.way == Crossing::Way::kInline;
    if ((isInline || found.crossing.way == Crossing::Way::kNone) &&
        crossingOrigins.contains(origin))
      continue;
    if (isInline && found.crossing.isFunction && !holdsOwnClass(found)) continue;
    if (isInline) inlineCheck.confirm(found);
    const bool crosses = found.crossing.way != Crossing::Way::kNone;
    if (crosses) crossingOrigins.insert(origin);
    const std::vector<TypeClash::Step>& steps = found.mismatch.clash.steps;
    const std::string outer = steps.empty()
                                  ? found.crossing.name
                                  : found.crossing.sides[0]->view.spelling(steps[0].records[0]);
    std::string member;
    for (const size_t side : {0, 1}) {
      if (!steps.empty() && steps.back().fields[side])
        member = steps.back().fields[side].value().member->name;
    }
    if (seen.emplace(origin, outer + " " + member, crosses).second)
      chosen.push_back(std::move(found));
  }
  std::erase_if(chosen, [&](const CrossingMismatch& found) {
    return found.crossing.way == Crossing::Way::kNone && crossingOrigins.contains(originOf(found));
  });
  return chosen;
}

}  // namespace

LayoutVerdict reachVerdict(DescribedBuild& build) {
  std::deque<LayoutSide> sides;
  BuildComparison comparison = compareBuild(build, sides);

  LayoutVerdict verdict;
  struct Unexplained {
    SidePair sides;
    std::vector<Suspect> suspects;
    BothSides<TypeId> types = {};
  };
  std::vector<Unexplained> unexplained;
  for (const CrossingMismatch& found : chooseMismatches(comparison, build)) {
    verdict.differences.push_back(describeMismatch(found));
    unexplained.push_back({found.crossing.sides, suspectsOf(found), found.mismatch.types});
  }
  for (const ConstantMismatch& found : compareConstants(sides, build, comparison)) {
    verdict.differences.push_back(describeMismatch(found));
    unexplained.push_back({found.sides, suspectsOf(found)});
  }

  // Only the first difference of an origin is shown unless it is silenced, so only its units are
  // preprocessed.
  std::set<std::string> origins;
  std::vector<SidePair> firstPairs;
  for (size_t i = 0; i < unexplained.size(); ++i) {
    if (origins.insert(verdict.differences[i].origin).second)
      firstPairs.push_back(unexplained[i].sides);
  }
  CauseFinder causes(build, firstPairs);
  for (size_t i = 0; i < unexplained.size(); ++i)
    causes.explain(verdict.differences[i], unexplained[i].sides, unexplained[i].suspects,
                   unexplained[i].types);
  verdict.gaps = std::move(comparison.gaps);
  verdict.crossings = comparison.crossings;
  return verdict;
}

}  // namespace kflags
