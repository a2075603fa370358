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

}  // namespace kflags
