// The variant's compile_commands.json.
#pragma once

#include "variant_setups.h"

namespace kflags {

inline constexpr const char* kCompileDatabase = "compile_commands.json";

// A build of only some targets keeps the entries of the others.
std::string compileDatabase(const PlannedVariant& planned, VariantSetups& setups, bool keepsOthers);

}  // namespace kflags
