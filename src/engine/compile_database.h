// A variant's compile databases, and the .clangd file that leads an editor to one.
#pragma once

#include "outputs.h"
#include "variant_setups.h"

namespace kflags {

// What happens to a database's entries for units that are not in the plan.
enum class UnplannedEntries { kDropped, kKept };

// Writes a database of the real commands, and another for editors.
void writeCompileDatabases(const PlannedVariant& planned, VariantSetups& setups,
                           UnplannedEntries unplanned, Outputs& outputs);

// Writes .clangd beside the manifest, unless clangd finds a set-up there already. Call this before
// a build, since a new file in a folder of sources during a build keeps units from being cached.
void leadEditorsToBuilds(const Project& project);

// Makes this variant's database the one that editors read.
void showToEditors(const Project& project, const std::string& variantFolder);

}  // namespace kflags
