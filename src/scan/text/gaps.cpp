#include "gaps.h"

#include <array>

namespace kflags {
namespace {

// Characters that turn the direction of text, in UTF-8. The last stands for all that start so.
// NOLINTBEGIN(misc-misleading-bidirectional)
constexpr std::array<std::string_view, 8> kDirectionMarks = {
    "\xe2\x80\x8e", "\xe2\x80\x8f", "\xe2\x80\xaa", "\xe2\x80\xab",
    "\xe2\x80\xac", "\xe2\x80\xad", "\xe2\x80\xae", "\xe2\x81"};
// NOLINTEND(misc-misleading-bidirectional)

}  // namespace

bool onlyContinuesLines(std::string_view gap) {
  while (gap.starts_with('\\') && has(gap, "\n")) gap.remove_prefix(gap.find('\n') + 1);
  return gap.empty();
}

bool mayDrawWarning(std::string_view gap) {
  for (size_t at = gap.find('/'); at != std::string_view::npos && gap.substr(at, 2) == "/*";) {
    const size_t end = gap.find("*/", at + 2);
    if (end == std::string_view::npos || gap.find("/*", at + 2) < end) return true;
    at = gap.find('/', end + 2);
  }
  const auto isControlCode = [](char c) { return isControl(c) && !isSpace(c); };
  const bool breaksLine = has(gap, "\\") && (has(gap, "//") || has(gap, "*\\") || has(gap, "/\\") ||
                                             has(gap, "\\ ") || has(gap, "\\\t"));
  const auto isIn = [&](std::string_view character) { return has(gap, character); };
  return breaksLine || std::ranges::any_of(gap, isControlCode) || !isUtf8(gap) ||
         (has(gap, "\xe2") && std::ranges::any_of(kDirectionMarks, isIn));
}

bool marksFallthrough(std::string_view gap) {
  const std::string plain = lowered(gap);
  return has(plain, "fall") && has(plain, "thr");
}

}  // namespace kflags
