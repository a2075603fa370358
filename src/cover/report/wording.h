// Sentences that several forms of the results share.
#pragma once

#include "kflags/cover/results.h"

namespace kflags {

// "Covered 12 of 14 reachable branches (85%), with 7 compiles of 3 variants.", and what follows.
Strings summaryOf(const CoverResults& results);

std::string percentOf(size_t part, size_t whole);  // Rounded down, so 100% means all.
std::string placeText(const std::string& file, int line);
std::string rangeText(const ChangedLines& changed);  // "a.cu:3-7"
std::string missingText(const RuledOut& missing);
std::string conditionText(const std::string& condition);  // With "always" for "true".
std::string variantText(const Strings& args);

struct ListedBranch {
  const CoveredFile* file;
  const CoveredRegion* region;
};
std::vector<ListedBranch> branchesWith(const CoverResults& results, Coverage coverage);

}  // namespace kflags
