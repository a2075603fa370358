// The characters of UTF-8 text.
#pragma once

#include <filesystem>
#include <optional>

#include "kflags/portable/characters.h"

namespace kflags {

// Nothing if the text is not UTF-8.
inline std::optional<std::u32string> codePoints(std::string_view utf8) {
  std::u32string points;
  try {
#ifdef __cpp_char8_t
    points = std::filesystem::path(std::u8string(utf8.begin(), utf8.end())).u32string();
#else
    points = std::filesystem::u8path(utf8.begin(), utf8.end()).u32string();
#endif
  } catch (const std::system_error&) {
    return std::nullopt;
  }
  const auto isSurrogate = [](char32_t point) { return point >> 11 == 0xd800 >> 11; };
  if (std::any_of(points.begin(), points.end(), isSurrogate)) return std::nullopt;
  return points;
}

}  // namespace kflags
