// Whether a source's #define or #undef of a switch can ever make a difference.
#pragma once

#include "kflags/resolve/variant.h"
#include "kflags/scan/source_index.h"

namespace kflags {

// True if no valid variant compiles the directive with another value. Tries every combination of
// the switches involved, and returns false if there are too many. `sample` is any valid variant.
bool changesNothing(const Variant& sample, const SourceFile& file, size_t directive);

}  // namespace kflags
