// A variant's switches as the scan and the cache know them.
#pragma once

#include "kflags/emit/definitions.h"
#include "kflags/project/switch_file.h"

namespace kflags {

// Made of the config header's own lines, as this back end sees them. The names and their order
// depend on the manifest alone.
SymbolTable symbolsOf(const Definitions& definitions, Backend backend);

// What the launcher needs to know of the config header. It has the host compiler's symbols, which
// all compilers share but those that run inside a program.
SwitchFile switchFileOf(const Definitions& definitions);

// The bytes of the switch file for the header that kflags_install installs.
std::string installedSwitchFile(const Variant& variant);

}  // namespace kflags
