// On POSIX every Encoding is UTF-8, so nothing is converted.
#include "kflags/support/encoding.h"

namespace kflags {

std::string decoded(std::string_view bytes, Encoding /*encoding*/) { return std::string(bytes); }
std::string encoded(std::string_view text, Encoding /*encoding*/) { return std::string(text); }

}  // namespace kflags
