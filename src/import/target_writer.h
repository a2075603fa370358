// Writes the targets of an imported manifest: each once, whichever builds have it.
#pragma once

#include "common_options.h"
#include "switch_drafts.h"

namespace kflags {

// The text of the object "targets". `units` have what no higher layer of options says.
std::string targetsText(Import& import, const std::vector<ForeignBuild>& builds,
                        std::vector<ImportedUnit>& units, SwitchDrafts& switches);

}  // namespace kflags
