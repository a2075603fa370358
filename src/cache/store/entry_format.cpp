#include "store/entry_format.h"

#include "kflags/support/record.h"

namespace kflags {
namespace {

uint64_t checksum(const Digest& key, std::string_view bytes) {
  return hashPair(key.low, hash64(bytes));
}

}  // namespace

std::string withChecksum(const Digest& key, std::string bytes) {
  encodeTo(bytes, checksum(key, bytes));
  return bytes;
}

std::optional<std::string> withoutChecksum(const Digest& key, std::string entry) {
  if (entry.size() < sizeof(uint64_t)) return std::nullopt;
  const size_t size = entry.size() - sizeof(uint64_t);
  const std::optional<uint64_t> stored = decode<uint64_t>(std::string_view(entry).substr(size));
  entry.resize(size);
  return stored == checksum(key, entry) ? std::optional(std::move(entry)) : std::nullopt;
}

std::string packedEntry(const Digest& key, std::string_view bytes) {
  return withChecksum(key, compressed(bytes));
}

std::optional<std::string> unpackedEntry(const Digest& key, std::string entry, uint64_t largest) {
  const std::optional<std::string> frame = withoutChecksum(key, std::move(entry));
  return frame ? decompressed(*frame, largest) : std::nullopt;
}

std::string remoteKey(const Digest& key) {
  return encode(key) + strf("kflags-entry-{:03}", kShareableVersion);
}

}  // namespace kflags
