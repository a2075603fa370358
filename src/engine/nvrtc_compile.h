// Compiles a unit in this process, with NVRTC.
#pragma once

#include "context.h"

namespace kflags {

struct NvrtcRun {
  JitResult result;

  // Each file that it could have read. None if that cannot be known, so that it is never cached.
  Strings dependencies;
};

// NVRTC has no folder of its own to run in, so every path in `options` is absolute.
NvrtcRun compileWithNvrtc(Workspace& workspace, const Unit& unit, const Strings& options);

}  // namespace kflags
