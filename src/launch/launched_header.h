// Finds the config header that a launched command forces, and reads its switch file.
#pragma once

#include "invocation.h"
#include "kflags/project/switch_file.h"

namespace kflags {

struct LaunchedHeader {
  const Argument* argument = nullptr;  // The option that forces the header.
  std::string path;
  std::string text;
  SwitchFile switches;
  Strings steeringMacros;  // The -D options that the header reads, such as KFLAGS_NO_GUARD.
  bool isFolderPathIrrelevant =
      false;  // The folder's path cannot affect the object, so no key holds it.
};

// Has no `argument` unless the first forced header has a valid switch file, and accepts every -D
// of the command. Any other header is an ordinary input.
LaunchedHeader findLaunchedHeader(const Invocation& invocation);

}  // namespace kflags
