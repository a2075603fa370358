// First manifests.
#pragma once

#include "kflags/emit/files.h"
#include "kflags/support/console.h"

namespace kflags {

// A manifest and one CUDA source. `folder` is where they will go, and gives the name.
std::vector<std::pair<std::string, std::string>> starterFiles(const std::string& folder);

// The text of a manifest in `folder` that builds what the database describes. The console gets a
// warning for each thing that had to be decided or left out.
std::string manifestFromDatabase(const std::string& database, const std::string& folder,
                                 Console& console);

}  // namespace kflags
