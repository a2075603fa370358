// A folder of checksummed entries, by key. Any number of processes may share it. An entry that is
// missing, damaged or of another version is a miss; the least recently used go first.
#pragma once

#include <atomic>
#include <functional>
#include <mutex>

#include "kflags/support/console.h"
#include "kflags/support/files.h"
#include "kflags/support/record.h"

namespace kflags {

enum class StorePart {
  kLocal,      // True only of this machine: hashes of its files, probes and searches.
  kShareable,  // Indexes and outputs, which are true anywhere. They are compressed.
};

// Names an entry that holds a T.
template <typename T, StorePart kPart>
struct StoreKey {
  // `kind` keeps apart the keys of different types, and `parts` are anything that can be encoded.
  static StoreKey of(std::string_view kind, const auto&... parts) {
    return {digestOf(kind, parts...)};
  }

  Digest digest;
};
template <typename T>
using LocalKey = StoreKey<T, StorePart::kLocal>;
template <typename T>
using ShareableKey = StoreKey<T, StorePart::kShareable>;

class Store {
 public:
  enum class Access { kReadOnly, kReadWrite };

  struct Size {
    uint64_t entries = 0;
    uint64_t bytes = 0;
  };

  // The console gets one warning if the cache cannot be written; the build goes on without it.
  Store(std::string folder, Access access, Console& console);
  explicit Store(std::string folder);  // Warns nobody.

  // Why the store cannot be written; empty if every write has worked so far.
  [[nodiscard]] std::string fault();

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] bool isWritable() const { return access_ == Access::kReadWrite; }

  template <typename T, StorePart kPart>
  [[nodiscard]] std::optional<T> load(const StoreKey<T, kPart>& key) const {
    const std::optional<std::string> bytes = read(kPart, key.digest);
    return bytes ? decode<T>(*bytes) : std::nullopt;
  }

  template <typename T, StorePart kPart>
  void save(const StoreKey<T, kPart>& key, const std::type_identity_t<T>& value) {
    write(kPart, key.digest, encode(value));
  }

  // Stores the value under its own hash.
  template <typename T>
  ShareableKey<T> add(const T& value) {
    const std::string bytes = encode(value);
    const ShareableKey<T> key{hashOf(bytes)};
    write(StorePart::kShareable, key.digest, bytes);
    return key;
  }

  // Counts as a use of the entry, without reading it. Returns whether there is such an entry.
  template <typename T, StorePart kPart>
  bool touch(const StoreKey<T, kPart>& key) const {
    const std::string path = pathOf(kPart, key.digest);
    return access_ == Access::kReadWrite ? touchFile(path) : statusOf(path).isFile();
  }

  // A shareable entry as it lies on the disk, which is also how it travels to and from a server.
  [[nodiscard]] std::optional<std::string> loadPacked(const Digest& key) const;
  void savePacked(const Digest& key, std::string_view entry);

  [[nodiscard]] Size size() const;

  // Removes entries until at most `bytes` are left, and returns what it removed.
  Size trim(uint64_t bytes);

  // Adds what this process wrote to the running total, and trims if that is over the limit.
  void enforceLimit(uint64_t bytes);

 private:
  [[nodiscard]] std::string pathOf(StorePart part, const Digest& key) const;
  [[nodiscard]] std::string totalPath() const;
  [[nodiscard]] std::optional<std::string> read(StorePart part, const Digest& key) const;
  void write(StorePart part, const Digest& key, std::string bytes);
  void writeEntry(StorePart part, const Digest& key, std::string_view entry);
  void tolerate(const std::function<void()>& write);

  std::string folder_;
  Access access_;
  Console* console_ = nullptr;
  std::atomic<uint64_t> written_ = 0;
  std::mutex mutex_;
  std::string fault_;
};

inline constexpr uint64_t kDefaultCacheLimit = uint64_t{5} << 30;

// KFLAGS_CACHE_SIZE, or else the default. Throws if the variable is no size.
uint64_t cacheLimit();

}  // namespace kflags
