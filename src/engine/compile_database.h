// A variant's compile databases, and what leads an editor to one.
#pragma once

#include "outputs.h"
#include "variant_setups.h"

namespace kflags {

// Writes the real commands, and those for editors. With `keepsOthers`, the entries of units that
// are not in the plan stay.
void writeCompileDatabases(const PlannedVariant& planned, VariantSetups& setups, bool keepsOthers,
                           Outputs& outputs);

// Writes .clangd beside the manifest, unless clangd finds a set-up there already. It comes before a
// build, during which a new file in a folder of sources would keep units from being cached.
void leadEditorsToBuilds(const Project& project);

// Editors see the variant that was built last.
void showToEditors(const Project& project, const std::string& variantFolder);

}  // namespace kflags
