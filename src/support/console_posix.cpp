// The terminal's width and unbuffered writes, on POSIX.
#include <sys/ioctl.h>

#include "descriptor_posix.h"
#include "kflags/support/console.h"
#include "kflags/support/process.h"

namespace kflags {

size_t terminalWidth(Stream stream) {
  winsize size{};
  if (ioctl(static_cast<int>(stream), TIOCGWINSZ, &size) != 0) return 0;
  if (environmentVariable("TERM") == "dumb") return 0;
  return size.ws_col > 0 ? size.ws_col : 80;
}

void writeTo(Stream stream, std::string_view text) {
  if (!writeAll(static_cast<int>(stream), text) && stream == Stream::kOut) {
    throw cannot("write to", "standard output");
  }
}

}  // namespace kflags
