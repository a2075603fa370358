// Prints messages around a progress line.
#include "kflags/support/console.h"

namespace kflags {
namespace {

constexpr std::string_view kEraseLine = "\r\033[K";

}  // namespace

Console::Console(ErrorFormat format, Color color) : format_(format), color_(color) {}

void Console::report(const Diagnostic& diagnostic) { print(render(diagnostic, format_, color_)); }

void Console::print(std::string_view text) {
  if (text.empty()) return;
  const std::lock_guard lock(mutex_);
  writeTo(Stream::kErr, strf("{}{}{}{}", shown_.empty() ? "" : kEraseLine, text,
                             text.ends_with('\n') ? "" : "\n", shown_));
}

void Console::progress(std::string_view line) {
  const size_t width = terminalWidth(Stream::kErr);
  if (width == 0) {
    print(oneLine(line));
    return;
  }
  const std::lock_guard lock(mutex_);
  shown_ = oneLine(line.substr(0, width - 1));
  writeTo(Stream::kErr, strf("{}{}", kEraseLine, shown_));
}

void Console::endProgress() {
  const std::lock_guard lock(mutex_);
  if (!shown_.empty()) writeTo(Stream::kErr, kEraseLine);
  shown_.clear();
}

}  // namespace kflags
