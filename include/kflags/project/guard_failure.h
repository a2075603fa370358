// Turns a linker's complaint about the guard into a sentence.
#pragma once

#include "kflags/support/diagnostics.h"

namespace kflags {

struct FailedLink {
  Strings arguments;
  std::string folder;         // In which the linker ran.
  std::string_view messages;  // The linker's.
};

// The error names a switch, both values and both files, as far as the link's inputs show them.
// Nothing if the guard is not why the link failed.
std::optional<Diagnostic> explainGuardFailure(const FailedLink& link);

}  // namespace kflags
