#include "verdict.h"

#include "compare/rounds.h"
#include "report/causes.h"

namespace kflags {
namespace {

// The layouts come from compiles without optimisation, which keep every inline function. A type
// crosses through one only if the units keep it with their own options too.
class InlineCheck {
 public:
  explicit InlineCheck(DescribedBuild& build) : build_(build) {}

  // Names a function that is kept, or else marks the mismatch as one that crosses nowhere.
  void confirm(CrossingMismatch& found) {
    const SidePair sides = found.crossing.sides;
    const std::string origin = originOf(found);
    // Each try costs two optimised compiles.
    constexpr size_t kMostTries = 3;
    std::set<SidePair>& tried = tried_[origin];
    const bool isKept =
        !found.crossing.isFunction ||
        std::ranges::all_of(sides, [&](const LayoutSide* side) { return isUnoptimised(*side); });
    if (isKept) return;
    found.crossing.way = Crossing::Way::kNone;
    found.crossing.name.clear();
    found.crossing.place = {};
    if (tried.size() >= kMostTries || !tried.insert(sides).second) return;
    describeAsBuilt(sides);
    LayoutSide first{sides[0]->index, sides[0]->unit, PassView(asBuilt_.at(sides[0]->index)),
                     false};
    LayoutSide second{sides[1]->index, sides[1]->unit, PassView(asBuilt_.at(sides[1]->index)),
                      false};
    for (const CrossingMismatch& kept : compareInlineSymbols({&first, &second})) {
      if (originOf(kept) != origin) continue;
      found.crossing = {Crossing::Way::kInline, sides, kept.crossing.name};
      return;
    }
  }

 private:
  // hipcc optimises by default.
  [[nodiscard]] bool isUnoptimised(const LayoutSide& side) const {
    return build_.setupOf(side.index).command.isUnoptimised();
  }

  void describeAsBuilt(SidePair sides) {
    std::vector<size_t> units;
    for (const LayoutSide* side : sides) {
      if (asBuilt_.try_emplace(side->index).second) units.push_back(side->index);
    }
    build_.inParallel(units.size(), [&](size_t i) {
      build_.runExtra(units[i], {.purpose = "optimise", .optimisation = Optimisation::kAsBuilt},
                      [&](const CompilerRun& run, const DescribingCompiler& /*compiler*/) {
                        asBuilt_.at(units[i]) = run.isOk ? DescribingCompiler::layoutsOf(run)[0]
                                                         : build_.units[units[i]].passes[0];
                      });
    });
  }

  DescribedBuild& build_;
  std::map<std::string, std::set<SidePair>> tried_;  // By origin.
  std::map<size_t, PassLayouts> asBuilt_;            // The host pass, by unit.
};

// What only the libraries' own inline functions share is for their authors to keep alike.
bool holdsOwnClass(const CrossingMismatch& found) {
  const PassView& view = found.crossing.sides[0]->view;
  return std::ranges::any_of(found.mismatch.clash.steps, [&](const TypeClash::Step& step) {
    return view.isOwn(view[step.records[0]].place);
  });
}

// One mismatch for each origin, outermost type and member, since the user may silence each. An
// origin that crosses anywhere gives no notes.
std::vector<CrossingMismatch> chooseMismatches(std::vector<CrossingMismatch> all,
                                               DescribedBuild& build) {
  InlineCheck inlineCheck(build);
  std::set<std::string> crossingOrigins;
  std::set<std::tuple<std::string, std::string, bool>> seen;
  std::vector<CrossingMismatch> chosen;
  for (CrossingMismatch& found : all) {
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
  for (const CrossingMismatch& found : chooseMismatches(std::move(comparison.mismatches), build)) {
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
