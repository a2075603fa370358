#include "handle_win32.h"
#include "kflags/support/console.h"

namespace kflags {
namespace {

HANDLE handleOf(Stream stream) {
  return GetStdHandle(stream == Stream::kOut ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
}

}  // namespace

size_t terminalWidth(Stream stream) {
  HANDLE handle = handleOf(stream);
  DWORD mode = 0;
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  const bool redraws = GetConsoleMode(handle, &mode) != 0 &&
                       SetConsoleMode(handle, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0 &&
                       GetConsoleScreenBufferInfo(handle, &screen) != 0;
  return redraws ? screen.srWindow.Right - screen.srWindow.Left + 1 : 0;
}

// A file or pipe gets the same bytes as on Linux: UTF-8, with no carriage returns added.
void writeTo(Stream stream, std::string_view text) {
  HANDLE handle = handleOf(stream);
  if (DWORD unused = 0; GetConsoleMode(handle, &unused) != 0) {
    const std::wstring characters = wide(text);
    WriteConsoleW(handle, characters.data(), characters.size(), &unused, nullptr);
  } else if (!writeAll(handle, text) && stream == Stream::kOut) {
    throw cannot("write to", "standard output");
  }
}

}  // namespace kflags
