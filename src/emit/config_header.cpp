#include "kflags/emit/config_header.h"

#include "kflags/emit/host_part.h"
#include "kflags/portable/common_part.h"

namespace kflags {

std::string configHeaderName(const Manifest& manifest) { return manifest.name + "_config.h"; }

std::string literalPart(const Definitions& definitions) { return commonPart(definitions); }

std::string configHeader(const Definitions& definitions, std::string literals) {
  std::string header = std::move(literals);
  if (!definitions.runTimeNames.empty()) {
    const Manifest& manifest = *definitions.variant.manifest;
    const std::string storage = definitions.storage.empty()
                                    ? ""
                                    : strf("#ifndef KFLAGS_CONFIG_{}{}#endif\n",
                                           manifest.identifier(), definitions.storage.headerText());
    header =
        joined(kHeaderOpening, manifest.name,
               "\". Code that is compiled at run time gets literals. */\n#if ", kIsOpencl, " || (",
               kIsNvrtc, " && !defined(", Storage::imageMacro(manifest), "))\n", header,
               "#else\n/* All other code reads the run-time switches from memory. */\n", storage,
               commonPart(definitions.aheadOfTime()), "#endif\n");
  }
  appendHostPart(header, definitions);
  return header;
}

}  // namespace kflags
