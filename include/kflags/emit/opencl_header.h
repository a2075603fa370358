// The header that embeds the sources of an opencl target, and the text by which one is checked.
#pragma once

#include <map>

#include "kflags/emit/definitions.h"

namespace kflags {

struct EmbeddedSource {
  std::string source;        // As written.
  std::string text = {};     // With its headers.
  std::string options = {};  // Without the switches.
  // The macros that it has a #define or #undef of, and the place of the last as for #line.
  std::map<std::string, std::string> changes = {};
  std::string computedInclude = {};  // The place of an #include that could not be followed.
};

inline constexpr std::string_view kOpenclHeaderEnding = "_opencl.h";

// Throws if two sources would give the same name.
std::string openclHeader(const Manifest& manifest, const Target& target,
                         const std::vector<const EmbeddedSource*>& sources);

// The source after the preamble, and then lines that fail if it has changed a switch.
std::string checkedOpenclText(const Definitions& definitions, const EmbeddedSource& source);

}  // namespace kflags
