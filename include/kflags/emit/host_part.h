// The end of the config header, which only host code sees: the link guard, and the values as text.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

void appendHostPart(std::string& out, const Definitions& definitions);

// The templates of that part, for a key that has to change whenever a release changes them.
std::string fixedHostText();

// Host code gets every value as text through this macro, and through a function of this name.
std::string configTextMacro(const Manifest& manifest);
inline constexpr std::string_view kConfigTextFunction = "configText";

// Lines that fail to compile after a header of the same manifest name with other values, and the
// macro through which they do.
std::string sameValuesCheck(const Definitions& definitions);
std::string valuesMacro(const Manifest& manifest);

// In a unit of a static library, `kflags build` defines this as a symbol in the library's stamp. It
// has the manifest's name in it, so that the header of another manifest keeps its guard.
std::string anchorMacro(const Manifest& manifest);

}  // namespace kflags
