// The one unit that compiles fmt itself, which keeps the executable self-contained.
#define FMT_HEADER_ONLY
#include <fmt/format.h>

#include "kflags/support/text.h"

namespace kflags {

std::string vstrf(fmt::string_view format, fmt::format_args args) {
  return fmt::vformat(format, args);
}

}  // namespace kflags
