#include "kflags/support/hash.h"

#include <array>
#include <random>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "sha256.h"

namespace kflags {

std::string Digest::hex(size_t digits) const {
  return strf("{:016x}{:016x}", high, low).substr(0, digits);
}

Digest hashOf(std::string_view bytes) {
  const Sha256 hash = sha256(bytes);
  Digest digest;
  for (size_t i = 0; i < sizeof(uint64_t); ++i) {
    digest.high = digest.high << 8 | hash[i];
    digest.low = digest.low << 8 | hash[sizeof(uint64_t) + i];
  }
  return digest;
}

Digest randomDigest() {
  std::random_device device;
  std::uniform_int_distribution<uint64_t> any;
  return {any(device), any(device)};
}

std::string sha256Hex(std::string_view bytes) {
  const Sha256 hash = sha256(bytes);
  return hexOf({reinterpret_cast<const char*>(hash.data()), hash.size()});
}

Digest nameHash(std::string_view bytes) {
  const XXH128_hash_t hash = XXH3_128bits(bytes.empty() ? "" : bytes.data(), bytes.size());
  return {hash.high64, hash.low64};
}

uint64_t hash64(std::string_view bytes) {
  return XXH3_64bits(bytes.empty() ? "" : bytes.data(), bytes.size());
}

uint64_t hashPair(uint64_t first, uint64_t second) {
  const std::array both = {first, second};
  return XXH3_64bits(both.data(), sizeof both);
}

}  // namespace kflags
