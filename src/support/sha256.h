// SHA-256, from each system's library.
#pragma once

#include <array>
#include <string_view>

namespace kflags {

using Sha256 = std::array<unsigned char, 32>;

Sha256 sha256(std::string_view bytes);

}  // namespace kflags
