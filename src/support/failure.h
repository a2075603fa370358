// The error of the last system call that failed on this thread.
#pragma once

#include "kflags/support/diagnostics.h"

namespace kflags {

std::string lastSystemError();

// Whether it says that a path leads nowhere for this user, and is no fault of the system.
bool lastErrorMeansAbsent();

inline Error cannot(std::string_view verb, std::string_view what) {
  const std::string cause = lastSystemError();
  return Error(strf("cannot {} {}: {}", verb, what, cause));
}

}  // namespace kflags
