// Compresses and decompresses bytes in memory, with zstd.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace kflags {

// One zstd frame, at a level that favours speed. The frame records the size of `bytes`, and their
// checksum.
std::string compressed(std::string_view bytes);

// Returns nothing unless `frame` is one whole, undamaged frame that records a size of at most
// 4 GiB.
std::optional<std::string> decompressed(std::string_view frame);

}  // namespace kflags
