// Turns the reason that --explain gives for one unit into words that fit every unit like it.
#pragma once

#include "kflags/launch/tally.h"

namespace kflags {

// "a header changed" for "inc/a.h changed". Empty for a hit. `source` may be empty.
std::string kindOfReason(Launched outcome, const std::string& reason, const std::string& source);

}  // namespace kflags
