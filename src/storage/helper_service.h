// The helper's side of ccache's storage helper protocol.
#pragma once

#include "kflags/remote/helper_protocol.h"

namespace kflags {

// Takes its settings from the CRSH_* variables. Ends the process once no request has come for a
// while, its socket has been removed, or a client says so. Throws if it cannot listen.
[[noreturn]] void serveUntilIdle();

}  // namespace kflags
