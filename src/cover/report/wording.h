// Sentences that several forms of the results share.
#pragma once

#include "kflags/cover/results.h"

namespace kflags {

// "Covered 12 of 14 reachable branches (85%), with 3 variants and 7 compiles.", and what follows.
Strings summaryOf(const CoverResults& results);

std::string percentOf(size_t part, size_t whole);  // Rounded down, so 100% means all.
std::string placeText(const std::string& file, int line);
std::string rangeText(const ChangedLines& changed);  // "a.cu:3-7"
std::string missingText(const RuledOut& missing);
std::string variantText(const Strings& args);

struct ListedBranch {
  const CoveredFile* file;
  const CoveredRegion* region;
};
std::vector<ListedBranch> branchesWith(const CoverResults& results, Coverage coverage);

std::string coverHtml(const CoverResults& results);
std::string coverLcov(const CoverResults& results);

// For each line of the file, from line 1 at index 1: the index of its innermost region.
std::vector<size_t> regionsByLine(const CoveredFile& file, size_t lineCount);

}  // namespace kflags
