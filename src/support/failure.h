// The error of the last system call that failed on this thread.
#pragma once

#include "kflags/support/diagnostics.h"

namespace kflags {

std::string lastSystemError();

// Whether the last error means that the path does not exist or is closed to this user, as opposed
// to a fault such as an I/O error.
bool lastErrorMeansAbsent();

inline Error cannot(std::string_view verb, std::string_view what) {
  const std::string cause = lastSystemError();
  return Error(strf("cannot {} {}: {}", verb, what, cause));
}

}  // namespace kflags
