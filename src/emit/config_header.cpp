#include "kflags/emit/config_header.h"

#include "kflags/emit/host_part.h"
#include "kflags/portable/common_part.h"

namespace kflags {

std::string configHeaderName(const Manifest& manifest) { return manifest.name + "_config.h"; }

std::string literalPart(const Definitions& definitions) { return commonPart(definitions); }

std::string configHeader(const Definitions& definitions, std::string literals) {
  appendHostPart(literals, definitions);
  return literals;
}

}  // namespace kflags
