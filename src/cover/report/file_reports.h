// The forms of the results that go through each line of each file.
#pragma once

#include "kflags/cover/results.h"

namespace kflags {

std::string coverHtml(const CoverResults& results);
std::string coverLcov(const CoverResults& results);

// For each line of the file, from line 1 at index 1: the index of its innermost region.
inline std::vector<size_t> regionsByLine(const CoveredFile& file, size_t lineCount) {
  std::vector<size_t> owners(lineCount + 1);
  for (size_t i = 1; i < file.regions.size(); ++i) {
    const size_t end = std::min<size_t>(file.regions[i].endLine, owners.size());
    for (auto line = static_cast<size_t>(file.regions[i].line); line < end; ++line)
      owners[line] = i;
  }
  return owners;
}

}  // namespace kflags
