// Converts UTF-16 to UTF-8.
#include "kflags/support/encoding.h"

#include <cstring>
#include <filesystem>

namespace kflags {

std::optional<std::string> fromUtf16(std::string_view bytes) {
  if (bytes.size() % 2 != 0 || bytes.starts_with("\xfe\xff") || bytes.starts_with('\0'))
    return std::nullopt;
  std::u16string units(bytes.size() / 2, 0);
  std::memcpy(units.data(), bytes.data(), bytes.size());
  try {
    const std::u8string text = std::filesystem::path(units).u8string();
    return std::string(text.begin(), text.end());
  } catch (const std::filesystem::filesystem_error&) {
    return std::nullopt;
  }
}

std::string readableUtf16(std::string bytes) {
  std::string littleEndian = bytes;
  if (bytes.starts_with("\xfe\xff") || bytes.starts_with('\0')) {
    for (size_t i = 0; i + 1 < bytes.size(); i += 2)
      std::swap(littleEndian[i], littleEndian[i + 1]);
  }
  // Narrow text with a stray NUL may decode without an error, but it loses its line feeds.
  const std::optional<std::string> text = fromUtf16(littleEndian);
  if (text && (has(*text, "\n") || !has(bytes, "\n"))) return *text;
  std::erase_if(bytes, [](char c) { return c == '\0' || !isAscii(c); });
  return bytes;
}

}  // namespace kflags
