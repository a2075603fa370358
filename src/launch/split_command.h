// Splits a command that compiles several sources, or that compiles and links, into plain compiles
// and a link.
#pragma once

#include "invocation.h"
#include "kflags/cache/store.h"
#include "kflags/support/files.h"

namespace kflags {

// Whether the command has only sources of C, C++, CUDA or HIP, and is more than the compile of one
// of them.
bool needsSplit(const LaunchedCommand& command);

class SplitCommand {
 public:
  // Throws Uncacheable unless the parts together do just what the command does. Keeps the
  // compiler's answers in `store`.
  SplitCommand(const LaunchedCommand& command, Store& store);

  std::vector<LaunchedCommand> compiles;  // In the order of the sources.
  std::optional<LaunchedCommand> link;    // To run if they all succeed.
  bool stopsAtFailure = false;            // The compiler would leave out the sources that follow.

 private:
  std::optional<TempFolder> objects_;
};

}  // namespace kflags
