// The regions that hold the lines which differ from a git revision.
#pragma once

#include "kflags/branches/branch_map.h"
#include "kflags/cover/results.h"
#include "kflags/diff/changed_lines.h"

namespace kflags {

class ChangedRegions {
 public:
  ChangedRegions(const Project& project, const BranchMap& map,
                 const std::map<std::string, LineChanges>& changes);

  [[nodiscard]] bool has(size_t region) const { return isChanged_[region]; }

  // Adds the changed lines, and leaves only their regions asked for.
  void narrow(CoverResults& results) const;

 private:
  struct Line {
    int number;
    size_t region;  // Region::kNone in a file that no unit reads.
  };

  const BranchMap& map_;
  std::map<std::string, std::vector<Line>> lines_;  // By the file's path from the manifest.
  std::vector<bool> isChanged_;
};

}  // namespace kflags
