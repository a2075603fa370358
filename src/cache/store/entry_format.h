// The versions of the cache's entries, and the bytes that an entry has on a disk or on a server.
#pragma once

#include <optional>

#include "kflags/support/compression.h"
#include "kflags/support/hash.h"

namespace kflags {

// Raise a version when a key, a proof or an entry of that part changes its meaning or its layout.
// Releases with the same shareable version use each other's entries on a server, and trust them.
inline constexpr int kLocalVersion = 9;
inline constexpr int kShareableVersion = 1;

// Adds a checksum, which finds damage, and an entry that lies under another's name.
std::string withChecksum(const Digest& key, std::string bytes);
std::optional<std::string> withoutChecksum(const Digest& key, std::string entry);

// A shareable entry is compressed as well. Nothing if it is damaged, or holds over `largest` bytes.
std::string packedEntry(const Digest& key, std::string_view bytes);
std::optional<std::string> unpackedEntry(const Digest& key, std::string entry,
                                         uint64_t largest = kLargestContent);

// The 32 bytes that name a shareable entry on a server: its key, and then its version.
std::string remoteKey(const Digest& key);

}  // namespace kflags
