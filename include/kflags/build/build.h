// Brings the artifacts of variants up to date, compiling as little as is safe.
#pragma once

#include <span>

#include "kflags/build/project.h"

namespace kflags {

struct BuildRequest {
  Strings targets;    // All active ones if empty.
  unsigned jobs = 0;  // If 0, one more than there are cores, which keeps them busy to the end.
  bool keepGoing = false;
  bool verbose = false;
  bool explain = false;
  bool dryRun = false;           // May run the preprocessor, but writes nothing that lasts.
  bool collectMessages = false;  // Print the messages of failures only.
  std::string nvcc;
};

struct BuildReport {
  struct Compile {
    std::string source;
    std::string reason;
  };

  std::string name;
  std::string folder;
  bool ok = true;
  std::vector<std::pair<std::string, Strings>> artifacts;  // By target, as absolute paths.
  std::vector<Compile> compiled;
  Strings reused;
  Strings linked;  // Targets.
  Strings failed;  // Sources and targets.
};

// One report for each variant. Code that does not build is reported; all else throws an Error.
std::vector<BuildReport> build(const Project& project, std::span<const Variant> variants,
                               const BuildRequest& request, Console& console);

}  // namespace kflags
