// Hashes of bytes. Each function says what its result may be used for.
#pragma once

#include <cstdint>

#include "kflags/support/text.h"

namespace kflags {

struct Digest {
  uint64_t high = 0;
  uint64_t low = 0;

  [[nodiscard]] std::string hex(size_t digits = 32) const;
  bool operator==(const Digest&) const = default;
};

// The first 128 bits of SHA-256. Use it for cache keys, and wherever equal hashes stand for equal
// contents.
Digest hashOf(std::string_view bytes);

// From the system's source of randomness.
Digest randomDigest();

// All of SHA-256, in hexadecimal, for protocols that ask for it.
std::string sha256Hex(std::string_view bytes);

// XXH3 of 128 bits, which is not cryptographic. Use it for what users see or keep: the names of
// folders and objects, generated code, and the results of sweeps. It is the same in every release.
Digest nameHash(std::string_view bytes);

// XXH3 of 64 bits, for look-up tables only.
uint64_t hash64(std::string_view bytes);
uint64_t hashPair(uint64_t first, uint64_t second);

}  // namespace kflags
