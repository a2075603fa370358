// The lines of a working tree that differ from a git revision.
#pragma once

#include <map>

#include "kflags/support/text.h"

namespace kflags {

struct LineChanges {
  std::vector<int> lines;      // That are new or changed.
  std::vector<int> deletions;  // Lines that were only removed stood after each of these.
  bool isNew = false;          // Git does not track it, and all its lines count.
};

// By absolute path, for the repository around `folder`. Throws if git does not know the revision.
std::map<std::string, LineChanges> changesSince(const std::string& revision,
                                                const std::string& folder);

}  // namespace kflags
