// What a sweep's outputs share: the spelling of values and figures, the table, and the verdict.
#pragma once

#include "kflags/sweep/results.h"

namespace kflags {

inline std::string exactFigure(double value) { return strf("{}", value); }

// With its unit, if that is known.
inline std::string shownFigure(const Measuring& measuring, double value) {
  if (!measuring.metric.empty())
    return strf("{:.5g}{}{}", value, measuring.unit.empty() ? "" : " ", measuring.unit);
  return value < 1 ? strf("{:.3g} ms", value * 1000) : strf("{:.3g} s", value);
}

// The swept switches that are active in the variant, as "A=1 B=2".
std::string valuesText(const SweepResults& results, const SweptVariant& variant);

// The table of variants that the terminal and the HTML report show, best first.
struct ResultTable {
  enum class Switches { kColumnEach, kOneColumn };

  ResultTable(const SweepResults& results, Switches switches);

  Strings columns;
  std::vector<size_t> proseColumns;  // The indices of columns whose text may be of any length.
  std::vector<std::pair<const SweptVariant*, Strings>> rows;
};

// One or two sentences on the winner: its gain over the default, and whether its lead is clear.
std::string verdictOf(const SweepResults& results);

// The winner as a member of "configs".
std::string winningConfig(const SweepResults& results);

}  // namespace kflags
