// Takes in what a server has sent, which may be anything.
#pragma once

#include "kflags/support/record.h"
#include "store/entry_format.h"

namespace kflags {

inline constexpr const char* kDamagedEntry = "an entry on the server is damaged or too large";

// Nothing if the entry is damaged, or far larger than kflags makes an index.
template <typename Index>
std::optional<Index> indexIn(const Digest& key, std::string entry) {
  constexpr uint64_t kLargestIndex = 8 << 20;
  return decode<Index>(unpackedEntry(key, std::move(entry), kLargestIndex).value_or(""));
}

// The key of an output is the hash of its bytes.
inline std::optional<std::string> outputIn(const Digest& key, std::string entry) {
  constexpr uint64_t kLargestOutput = 1 << 30;
  std::optional<std::string> bytes = unpackedEntry(key, std::move(entry), kLargestOutput);
  return bytes && hashOf(*bytes) == key ? std::move(bytes) : std::nullopt;
}

}  // namespace kflags
