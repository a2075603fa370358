#include "compare/constants.h"

#include "compare/number_probe.h"

namespace kflags {
namespace {

struct ConstantOnSide {
  LayoutSide* side;
  const UsedConstant* constant;
};

// Equal for two uses that surely have the same value.
auto valueKeyOf(const ConstantOnSide& use) {
  const bool dependsOnOptions = use.constant->dependsOnLayout && use.constant->isNumber;
  return std::tuple(use.constant->definition, dependsOnOptions ? use.side->unit.setup : 0,
                    dependsOnOptions ? use.side->view.pass.architecture : "");
}

// A library chooses its code by such constants on purpose, as Eigen does by Architecture::Target.
// It may lie among the project's own headers, so only the namespace and the uses tell.
bool mayBeLibrarysOwn(const UsedConstant& a, const UsedConstant& b) {
  return has(a.name, "::") && a.isUsedOnlyInHeaders && b.isUsedOnlyInHeaders;
}

// Whether two uses of a constant have to agree. Units may have different values on purpose, as may
// two architectures, so it is enough that each agrees with the host code that it works with.
bool workTogether(const LayoutSide& a, const LayoutSide& b, const BuildComparison& comparison,
                  size_t mains) {
  if (a.index == b.index) return a.isHost() != b.isHost();
  if (a.unit.name == b.unit.name ||
      (!a.isHost() && !b.isHost() && a.view.pass.architecture != b.view.pass.architecture))
    return false;
  const bool isHostAndCuda =
      (a.unit.language == Language::kCuda) != (b.unit.language == Language::kCuda);
  return comparison.joinedUnits.contains({a.index, b.index}) ||
         (a.isHost() != b.isHost() && (a.unit.isImage || b.unit.isImage)) ||
         (isHostAndCuda && surelyMeet(a, b, mains));
}

}  // namespace

std::vector<ConstantMismatch> compareConstants(std::deque<LayoutSide>& sides, DescribedBuild& build,
                                               BuildComparison& comparison) {
  using Meanings = std::map<decltype(valueKeyOf({})), std::vector<ConstantOnSide>>;
  std::map<std::pair<std::string, std::string>, Meanings> constants;  // By name and file.
  for (LayoutSide& side : sides) {
    if (!side.view.pass.knowsConstants)
      addOnce(comparison.gaps, {LayoutGap::Kind::kConstant, "any of " + side.unit.name,
                                "the project's lines have brackets that do not pair"});
    // Of several images of one source, nothing tells which is meant for which program.
    const auto isVariant = [&](const LayoutUnit& unit) {
      return unit.isImage && unit.name == side.unit.name;
    };
    if (!side.isBuilt() || (side.unit.isImage && std::ranges::count_if(build.units, isVariant) > 1))
      continue;
    for (const UsedConstant& constant : side.view.pass.constants) {
      const ConstantOnSide use{&side, &constant};
      constants[{constant.name, side.view.pathOf(constant.place)}][valueKeyOf(use)].push_back(use);
    }
  }
  // One pair of uses stands for each two meanings.
  const size_t mains = countMains(sides);
  std::set<std::string> leftToLibraries;
  const auto findPair = [&](const std::vector<ConstantOnSide>& some,
                            const std::vector<ConstantOnSide>& others) {
    for (const ConstantOnSide& a : some) {
      for (const ConstantOnSide& b : others) {
        if (!workTogether(*a.side, *b.side, comparison, mains)) continue;
        if (mayBeLibrarysOwn(*a.constant, *b.constant)) {
          if (a.constant->definition != b.constant->definition)
            leftToLibraries.insert(a.constant->name);
          continue;
        }
        const bool isInOrder = std::pair(!a.side->isHost(), a.side->index) <
                               std::pair(!b.side->isHost(), b.side->index);
        return std::vector<BothSides<ConstantOnSide>>{isInOrder ? BothSides<ConstantOnSide>{a, b}
                                                                : BothSides<ConstantOnSide>{b, a}};
      }
    }
    return std::vector<BothSides<ConstantOnSide>>();
  };
  std::vector<BothSides<ConstantOnSide>> pairs;
  for (const auto& [key, meanings] : constants) {
    for (auto first = meanings.begin(); first != meanings.end(); ++first) {
      for (auto second = std::next(first); second != meanings.end(); ++second)
        extend(pairs, findPair(first->second, second->second));
    }
  }

  for (const BothSides<ConstantOnSide>& pair : pairs) leftToLibraries.erase(pair[0].constant->name);
  for (const std::string& name : leftToLibraries)
    comparison.gaps.push_back(
        {LayoutGap::Kind::kConstant, name,
         "it may differ, but only inline functions of headers use it, as in a library"});

  NumberProbe probe(build);
  const auto areNumbers = [](const BothSides<ConstantOnSide>& pair) {
    return pair[0].constant->isNumber && pair[1].constant->isNumber;
  };
  for (const BothSides<ConstantOnSide>& pair : pairs) {
    for (const auto& [side, constant] : pair) {
      if (areNumbers(pair)) probe.want(*side, constant->name, constant->definition);
    }
  }
  probe.run(comparison.gaps);

  std::vector<ConstantMismatch> mismatches;
  for (const BothSides<ConstantOnSide>& pair : pairs) {
    const auto& [a, b] = pair;
    const auto valueOf = [&](const ConstantOnSide& use) {
      return areNumbers(pair)
                 ? probe.valueOf(*use.side, use.constant->name, use.constant->definition)
                 : std::nullopt;
    };
    const std::optional<std::string> first = valueOf(a);
    const std::optional<std::string> second = valueOf(b);
    if (!first || !second) {
      addOnce(comparison.gaps, {LayoutGap::Kind::kConstant, a.constant->name,
                                "it may differ, but is no number that the compiler can tell"});
    } else if (first != second) {
      mismatches.push_back({{a.side, b.side}, {a.constant, b.constant}, {*first, *second}});
    }
  }
  return mismatches;
}

}  // namespace kflags
