// Converts between kflags's UTF-8 paths and std::filesystem::path.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace kflags {

namespace fs = std::filesystem;

inline fs::path nativePath(std::string_view utf8) {
  return std::u8string(utf8.begin(), utf8.end());
}

inline std::string textOf(const fs::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

}  // namespace kflags
