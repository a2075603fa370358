// Compresses and decompresses bytes in memory, with zstd.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kflags {

// One zstd frame, at a level that favours speed. The frame records the size of `bytes`, and their
// checksum.
std::string compressed(std::string_view bytes);

inline constexpr uint64_t kLargestContent = uint64_t{4} << 30;

// Returns nothing unless `frame` is one whole, undamaged frame that records a size of at most
// `largest` bytes.
std::optional<std::string> decompressed(std::string_view frame, uint64_t largest = kLargestContent);

}  // namespace kflags
