#include "handle_win32.h"

#include "kflags/support/encoding.h"

namespace kflags {
namespace {

// With no console this is 0, which also means the system's.
UINT codePageOf(Encoding encoding) {
  return encoding == Encoding::kConsole ? GetConsoleOutputCP() : GetACP();
}

}  // namespace

std::string decoded(std::string_view bytes, Encoding encoding) {
  return encoding == Encoding::kUtf8 ? std::string(bytes)
                                     : narrow(wide(bytes, codePageOf(encoding)));
}

std::string encoded(std::string_view text, Encoding encoding) {
  return encoding == Encoding::kUtf8 ? std::string(text) : narrow(wide(text), codePageOf(encoding));
}

}  // namespace kflags
