// Numbers of bytes, as people write them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kflags {

// "500M", "2G", "1.5GiB". Throws an Error that names `source`.
uint64_t parseSize(const std::string& text, std::string_view source);
std::string shownSize(uint64_t bytes);

}  // namespace kflags
