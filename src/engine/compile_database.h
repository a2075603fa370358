// A variant's compile databases, and the .clangd file that leads an editor to one.
#pragma once

#include "outputs.h"
#include "variant_setups.h"

namespace kflags {

// Writes a database of the real commands, and another for editors. With `keepsOthers`, the entries
// of units that are not in the plan stay.
void writeCompileDatabases(const PlannedVariant& planned, VariantSetups& setups, bool keepsOthers,
                           Outputs& outputs);

// Writes .clangd beside the manifest, unless clangd finds a set-up there already. Call this before
// a build, since a new file in a folder of sources during a build keeps units from being cached.
void leadEditorsToBuilds(const Project& project);

// Makes this variant's database the one that editors read.
void showToEditors(const Project& project, const std::string& variantFolder);

}  // namespace kflags
