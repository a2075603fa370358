// Numbers of bytes, as people write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kflags {

// Parses a size such as "500M", "2G" or "1.5GiB". Throws an Error that names `source`, the option
// or variable that gave the text.
uint64_t parseSize(const std::string& text, std::string_view source);
std::string shownSize(uint64_t bytes);

}  // namespace kflags
