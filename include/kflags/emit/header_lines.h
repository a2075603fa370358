// What one switch adds to the config header. The header is made of these lines, and so are the
// symbols that the cache compares, so the two cannot disagree.
#pragma once

#include "kflags/emit/definitions.h"

namespace kflags {

// In the header's order. A constant with a macro's name can be declared only while that macro is
// undefined, so the checks undefine each, and the macros come last.
enum class HeaderPart { kChecks, kConstants, kPragmaConstants, kMacros };

// KFLAG(NAME) expands a macro of this name and NAME.
inline constexpr std::string_view kKflagPrefix = "KFLAGS_VALUE_";

class LineSink {
 public:
  virtual ~LineSink() = default;

  // Where to append lines that only these compilers see, and that code reaches through these names.
  virtual std::string& linesFor(Audience audience, std::string_view name = {},
                                std::string_view otherName = {}) = 0;
};

void writeLines(const Definitions& definitions, const Definition& definition, HeaderPart part,
                LineSink& sink);

}  // namespace kflags
