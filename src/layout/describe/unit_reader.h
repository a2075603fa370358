// Makes a unit's layouts of the files that its compile has kept.
#pragma once

#include "kflags/cache/compile_setup.h"
#include "unit_layouts.h"

namespace kflags {

// Throws if a file is missing or cannot be read.
UnitLayouts readUnitLayouts(const CompileSetup& setup, const std::string& scratch,
                            const std::string& output);

}  // namespace kflags
