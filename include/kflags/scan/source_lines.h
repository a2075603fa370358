// Looks at the line of a source that a finding is about.
#pragma once

#include "kflags/support/diagnostics.h"

namespace kflags {

// For a line that is known without a column: the first of `names` on it, or else its first token.
Location placeOnLine(const Document& source, int line, const Strings& names);

// Whether a `kflags-ignore:` comment with this code is on the line of `where`, or alone on the line
// before it.
bool hasIgnoreComment(Location where, std::string_view code);

}  // namespace kflags
