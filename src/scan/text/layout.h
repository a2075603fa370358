// What a compiler can see of a file besides its active tokens: comments, blanks and skipped text.
#pragma once

#include "kflags/scan/outline.h"

namespace kflags {

// GCC takes such a comment in place of [[fallthrough]].
bool marksFallThrough(std::string_view gap);

// Masks the comments between two tokens, and notes any oddity in them.
void maskGap(Outline& outline, size_t start, size_t end);

// Sets the remaining members that need Layout::kKeep, once all lines are read.
void finishLayout(Outline& outline);

}  // namespace kflags
