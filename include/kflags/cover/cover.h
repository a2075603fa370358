// Chooses few variants that together compile every branch, and compiles what each one adds.
#pragma once

#include "kflags/cover/results.h"
#include "kflags/engine/build.h"

namespace kflags {

struct CoverRequest {
  Selection selection;   // Its values are pinned.
  std::string manifest;  // As the user has named it; may be empty.
  BuildRequest build;
  std::string revision;  // If not empty, only the lines that differ from it count.
  Shard shard;
  bool onlyLists = false;
  bool links = false;
  bool wantsAllConditions = false;  // Also those of the branches that are covered.
};

// These throw an Error if the switches have too many combinations for the solver.
CoverResults cover(const Project& project, const CoverRequest& request, Console& console);

// What the manifest's configurations would compile, each with the selection on top.
CoverResults coverOfConfigs(const Project& project, const CoverRequest& request, Console& console);

struct LineAnswer {
  std::string file;  // From the manifest's folder.
  int line = 0;
  std::string condition;
  Coverage coverage = Coverage::kDead;  // kCovered if the selection compiles it as it is.
  std::string reason;
  Strings args;     // The fewest -D options, on top of the selection, that compile it.
  Strings sources;  // That then compile it.

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string json() const;
};

// `place` is FILE:LINE. The selection's values are not pinned.
LineAnswer conditionOfLine(const Project& project, const CoverRequest& request,
                           const std::string& place, Console& console);

}  // namespace kflags
