#include "describe/debug_info.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

void requireDwarfLibrary() {
  throw Error("layouts cannot be read on Windows, where cl.exe writes no DWARF",
              "run this check on a build of the same sources for Linux");
}

DebugInfo readDebugInfo(const std::string& /*elf*/, PassLayouts& /*pass*/, PassFiles& /*files*/,
                        const std::function<bool(const DescribedEntity&)>& /*isWanted*/) {
  requireDwarfLibrary();
  return {};
}

}  // namespace kflags
