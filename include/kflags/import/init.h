// First manifests.
#pragma once

#include "kflags/emit/files.h"
#include "kflags/support/console.h"

namespace kflags {

// A manifest and one CUDA source. `folder` is where they will go, and gives the name.
NamedTexts starterFiles(const std::string& folder);

// Each is a path, or NAME=path to name its configuration.
struct ImportRequest {
  Strings databases;
  Strings headers;
};

// New files for `folder`. The first is a manifest that builds what the databases describe. The
// console hears of each thing that had to be decided or left out.
NamedTexts importedFiles(const ImportRequest& request, const std::string& folder, Console& console);

// Runs `check` on a manifest that has just been imported. Findings that say only how the sources
// were written go under "ignore", and files that repeat a switch's value go under "replaces". Any
// other finding is reported as an error, and the result is then false. Throws if the manifest does
// not load.
bool acceptPresentFindings(const std::string& manifest, Console& console);

struct OfferedConstraint {
  std::string file;  // Of its #error, from the manifest's folder.
  int line;
  std::string text;  // An element for "constraints".
};

// For a manifest that has been written.
std::vector<OfferedConstraint> offeredConstraints(const std::string& manifest, Console& console);

}  // namespace kflags
