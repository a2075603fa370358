#include "compare/rounds.h"

#include "compare/number_probe.h"

namespace kflags {
namespace {

// Compiles each such unit again, with a variable that makes its host pass describe the class.
void describeClasses(const BuildComparison& comparison, DescribedBuild& build) {
  const std::vector<std::pair<size_t, std::set<std::string>>> jobs(
      comparison.undescribedClasses.begin(), comparison.undescribedClasses.end());
  build.inParallel(jobs.size(), [&](size_t i) {
    const size_t unit = jobs[i].first;
    std::string text;
    for (const std::string& name : jobs[i].second) {
      // No name of a lambda or of a class in a function could be compiled.
      if (!has(name, "(") && !has(name, "..."))
        text += strf("{}* kflags_pointer_{};\n", name, text.size());
    }
    if (text.empty()) return;
    build.runExtra(unit, {.purpose = "describe the arguments in", .appended = text},
                   [&](const CompilerRun& run, const DescribingCompiler& /*compiler*/) {
                     if (run.isOk) build.units[unit].passes = DescribingCompiler::layoutsOf(run);
                   });
  });
}

// Asks both compilers for the alignment of each class that is in doubt.
void learnAlignments(const BuildComparison& comparison, DescribedBuild& build,
                     std::vector<LayoutGap>& failures) {
  NumberProbe probe(build);
  const auto forEachQuestion = [&](const auto& visit) {
    for (const auto& [sides, types] : comparison.alignmentDoubts) {
      for (const size_t side : {0, 1}) {
        PassView& view = sides[side]->view;
        const size_t namer = view.pass.hasScopes ? side : 1 - side;
        const TypeLayout& named = sides[namer]->view[types[namer]];
        if (view.alignmentOf(types[side]) || named.name.empty()) continue;
        visit(*sides[side], types[side], strf("__alignof__({})", named.name),
              hashPair(view.alignmentRequestOf(types[side]), view.likelyAlignment(types[side])));
      }
    }
  };
  forEachQuestion([&](LayoutSide& side, TypeId /*type*/, const std::string& expression,
                      uint64_t meaning) { probe.want(side, expression, meaning); });
  probe.run(failures);
  forEachQuestion(
      [&](LayoutSide& side, TypeId type, const std::string& expression, uint64_t meaning) {
        if (const auto value = probe.valueOf(side, expression, meaning))
          side.view.learnAlignment(type, std::stoull(*value));
      });
}

}  // namespace

BuildComparison compareBuild(DescribedBuild& build, std::deque<LayoutSide>& sides) {
  sides = sidesOf(build);
  BuildComparison comparison = compareSides(sides);
  if (!comparison.undescribedClasses.empty()) {
    describeClasses(comparison, build);
    sides = sidesOf(build);
    comparison = compareSides(sides);
  }
  if (!comparison.alignmentDoubts.empty()) {
    std::vector<LayoutGap> failures;
    learnAlignments(comparison, build, failures);
    comparison = compareSides(sides);
    extend(comparison.gaps, std::move(failures));
  }
  for (const auto& [unit, names] : comparison.undescribedClasses) {
    for (const std::string& name : names)
      addOnce(comparison.gaps,
              {LayoutGap::Kind::kType, name, "one side uses it, but does not describe it"});
  }
  for (const auto& [pair, types] : comparison.alignmentDoubts)
    addOnce(comparison.gaps, {LayoutGap::Kind::kType, pair[0]->view.spelling(types[0]),
                              "its alignment is not known; its size and offsets agree"});
  return comparison;
}

}  // namespace kflags
