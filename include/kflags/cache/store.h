// A folder of checksummed entries, by key. Any number of processes may share it. An entry that is
// missing, damaged or of another version is a miss; the least recently used go first.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <unordered_set>

#include "kflags/support/console.h"
#include "kflags/support/record.h"

namespace kflags {

class Store {
 public:
  enum class Access { kReadOnly, kReadWrite };

  struct Size {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };

  // The console gets one warning if the cache cannot be written; the build goes on without it.
  Store(std::string folder, Access access, Console& console);
  explicit Store(std::string folder);  // This one warns nobody.

  // Why it cannot be written; empty if it could be so far.
  [[nodiscard]] std::string fault();

  [[nodiscard]] std::optional<std::string> get(const Digest& key) const;
  void put(const Digest& key, std::string_view bytes);
  void touch(const Digest& key) const;  // Counts as a use.

  template <typename T>
  [[nodiscard]] std::optional<T> load(const Digest& key) const {
    const std::optional<std::string> bytes = get(key);
    return bytes ? decode<T>(*bytes) : std::nullopt;
  }

  // Stores the bytes under their own hash, and returns that.
  Digest add(std::string_view bytes);

  [[nodiscard]] Size size() const;

  // Removes entries until at most `bytes` are left, and returns what it removed.
  Size trim(uint64_t bytes);

  // Adds what this process wrote to the running total, and trims if that is over the limit.
  void enforceLimit(uint64_t bytes);

 private:
  [[nodiscard]] std::string pathOf(const Digest& key) const;
  void tolerate(const std::function<void()>& write);

  std::string folder_;
  Access access_;
  Console* console_ = nullptr;
  std::atomic<uint64_t> written_ = 0;
  std::mutex mutex_;
  std::string fault_;
  std::unordered_set<uint64_t> added_;  // By this process.
};

// KFLAGS_CACHE_SIZE, or else 5 GiB.
uint64_t cacheLimit();

}  // namespace kflags
