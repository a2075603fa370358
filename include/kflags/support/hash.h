// 128-bit content hashes. They guard against accidents, not against an attacker.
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

Digest hashOf(std::string_view bytes);
uint64_t hash64(std::string_view bytes);
uint64_t hashPair(uint64_t first, uint64_t second);

}  // namespace kflags
