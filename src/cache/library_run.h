// Compiles a unit in this process, with a compiler that is a library.
#pragma once

#include "kflags/cache/compile_setup.h"

namespace kflags {

struct LibraryRun {
  JitResult result;
  // Each file that it could have read. None if that cannot be known, so that it is never cached.
  Strings dependencies;
};

LibraryRun runLibrary(const CompileSetup& setup, const std::string& source, const Strings& options,
                      Scanner& scanner, FileTable& files);

}  // namespace kflags
