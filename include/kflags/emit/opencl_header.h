// The header that embeds the sources of an opencl target, and the text by which one is checked.
#pragma once

#include <map>

#include "kflags/emit/definitions.h"

namespace kflags {

struct EmbeddedSource {
  std::string source;                // As written.
  std::string text = {};             // With its headers.
  std::string options = {};          // Without the switches.
  std::string computedInclude = {};  // The place of an #include that could not be followed.
  // One for each line that would change a switch. The text has an #error in its place.
  std::vector<Diagnostic> switchChanges = {};
};

inline constexpr std::string_view kOpenclHeaderEnding = "_opencl.h";

// Throws if two sources would give the same name.
std::string openclHeader(const Manifest& manifest, const Target& target,
                         const std::vector<const EmbeddedSource*>& sources);

// The source after the preamble.
std::string checkedOpenclText(const Definitions& definitions, const EmbeddedSource& source);

}  // namespace kflags
