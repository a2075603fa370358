// Sums of the results.
#include "kflags/cover/results.h"

namespace kflags {

void BranchCounts::add(const CoveredFile& file) {
  for (const CoveredRegion& region : file.regions) {
    if (!region.isBranch() || !region.isAsked) continue;
    ++total;
    ++each[static_cast<size_t>(region.coverage)];
  }
}

void addChangedLine(std::vector<ChangedLines>& ranges, const ChangedLines& next) {
  const auto kindOf = [](const ChangedLines& one) {
    return std::tie(one.file, one.coverage, one.reason);
  };
  if (ranges.empty() || kindOf(ranges.back()) != kindOf(next)) return ranges.push_back(next);
  ranges.back().lines.push_back(next.lines[0]);
}

BranchCounts CoverResults::counts() const {
  BranchCounts sum;
  for (const CoveredFile& file : files) sum.add(file);
  return sum;
}

size_t CoverResults::compileCount() const {
  size_t count = 0;
  for (const CoveringVariant& variant : variants) count += variant.sources.size();
  return count;
}

size_t CoverResults::changedLineCount(std::optional<Coverage> coverage) const {
  size_t count = 0;
  for (const ChangedLines& one : changed)
    count += !coverage || one.coverage == coverage ? one.lines.size() : 0;
  return count;
}

}  // namespace kflags
