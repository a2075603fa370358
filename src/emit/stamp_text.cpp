// What a stamp says.
#include "kflags/emit/stamp.h"

namespace kflags {

std::string stampText(const Definitions& definitions, const Options& options,
                      const std::function<void(JsonWriter&)>& describeTarget) {
  JsonWriter json(Charset::kAscii);  // ptxas takes nothing else, even in a comment.
  json.object(JsonWriter::Layout::kOneLine).key("version").number(kResolvedVersion);
  describeTarget(json);
  writeResolved(json, definitions, options, definitions.variant.manifest->stamp);
  return strf("{}{}", kStampMarker, trim(json.finish()));
}

}  // namespace kflags
