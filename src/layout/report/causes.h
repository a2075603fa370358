// Adds to a difference the `#if` or the option that causes it, where that can be told, and what to
// do.
#pragma once

#include "report/macro_trail.h"

namespace kflags {

class CauseFinder {
 public:
  // Preprocesses the units of these sides.
  CauseFinder(DescribedBuild& build, const std::vector<SidePair>& pairs);

  // `outerTypes` are kNoType for a constant.
  void explain(LayoutDifference& difference, SidePair sides, const std::vector<Suspect>& suspects,
               BothSides<TypeId> outerTypes);

 private:
  [[nodiscard]] const PassMacros* macrosOn(const LayoutSide& side) const;
  [[nodiscard]] std::vector<Argument> argumentsOf(const LayoutSide& side) const;
  [[nodiscard]] std::vector<Argument> argumentsOnlyOf(const LayoutSide& side,
                                                      const LayoutSide& other) const;
  [[nodiscard]] std::optional<std::pair<size_t, Argument>> optionBehind(const MacroCause& cause,
                                                                        SidePair sides) const;
  void explainMacros(LayoutDifference& difference, SidePair sides,
                     const std::vector<MacroCause>& causes) const;
  bool explainOption(LayoutDifference& difference, SidePair sides) const;
  bool explainProcessorOptions(LayoutDifference& difference, SidePair sides,
                               BothSides<TypeId> types);

  DescribedBuild& build_;
  std::map<size_t, std::vector<PassMacros>> macros_;  // By unit, for each pass.
  std::map<std::pair<size_t, Strings>, PassLayouts>
      withoutOptions_;  // Host passes, by unit and options left out.
  SourceIndex sources_;
};

}  // namespace kflags
