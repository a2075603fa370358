#include "kflags/cache/store.h"

#include <utility>

#include "kflags/support/files.h"
#include "kflags/support/process.h"
#include "kflags/support/sizes.h"

namespace kflags {
namespace {

// Raise this when a key or an entry changes its meaning.
constexpr std::string_view kFormat = "kflags-v7";

struct StoredFile {
  std::string path;
  FileStatus status;
};

Digest checksum(const Digest& key, std::string_view bytes) { return digestOf(key, hashOf(bytes)); }

bool startsWithHex(std::string_view name, size_t digits) {
  return name.size() >= digits && name.find_first_not_of("0123456789abcdef") >= digits;
}

// Only files with kflags's own names, so that a cache pointed at the wrong folder loses nothing.
// That takes in other versions, and what a killed writer left.
std::vector<StoredFile> entriesOf(const std::string& folder) {
  std::vector<StoredFile> entries;
  for (const FolderEntry& format : listFolder(folder)) {
    if (!format.isFolder || !format.name.starts_with("kflags-v")) continue;
    for (const FolderEntry& bucket : listFolder(joinPath(folder, format.name))) {
      if (!bucket.isFolder || !startsWithHex(bucket.name, 1)) continue;
      const std::string path = strf("{}/{}/{}", folder, format.name, bucket.name);
      for (const FolderEntry& file : listFolder(path)) {
        if (!startsWithHex(file.name, 32) ||
            (file.name.size() > 32 && !file.name.ends_with(".tmp"))) {
          continue;
        }
        entries.push_back({joinPath(path, file.name), statusOf(joinPath(path, file.name))});
      }
    }
  }
  return entries;
}

}  // namespace

Store::Store(std::string folder, Access access, Console& console)
    : folder_(std::move(folder)), access_(access), console_(&console) {}

Store::Store(std::string folder) : folder_(std::move(folder)), access_(Access::kReadWrite) {}

std::string Store::fault() {
  const std::lock_guard lock(mutex_);
  return fault_;
}

std::string Store::pathOf(const Digest& key) const {
  const std::string name = key.hex();
  return strf("{}/{}/{}/{}", folder_, kFormat, name[0], name);
}

std::optional<std::string> Store::get(const Digest& key) const {
  std::optional<std::string> bytes = tryReadFile(pathOf(key));
  if (!bytes || bytes->size() < sizeof(Digest)) return std::nullopt;
  const size_t size = bytes->size() - sizeof(Digest);
  const std::optional<Digest> stored = decode<Digest>(std::string_view(*bytes).substr(size));
  bytes->resize(size);
  if (stored != checksum(key, *bytes)) return std::nullopt;
  touch(key);
  return bytes;
}

void Store::touch(const Digest& key) const {
  if (access_ == Access::kReadWrite) touchFile(pathOf(key));
}

void Store::tolerate(const std::function<void()>& write) {
  if (access_ == Access::kReadOnly) return;
  try {
    write();
  } catch (const Error& failure) {
    const std::lock_guard lock(mutex_);
    if (!std::exchange(fault_, failure.what()).empty() || console_ == nullptr) return;
    console_->report(
        {{}, strf("the cache is not being filled: {}", failure.what()), "", Severity::kWarning});
  }
}

void Store::put(const Digest& key, std::string_view bytes) {
  tolerate([&] {
    std::string entry;
    entry.reserve(bytes.size() + sizeof(Digest));
    append(entry, bytes, encode(checksum(key, bytes)));
    writeFile(pathOf(key), entry);
    written_ += entry.size();
  });
}

Digest Store::add(std::string_view bytes) {
  const Digest key = hashOf(bytes);
  std::unique_lock lock(mutex_);
  const bool isNew = added_.insert(key.low).second;
  lock.unlock();
  if (isNew && !get(key)) put(key, bytes);
  return key;
}

Store::Size Store::size() const {
  Size size;
  for (const StoredFile& entry : entriesOf(folder_))
    size = {size.entries + 1, size.bytes + entry.status.size};
  return size;
}

Store::Size Store::trim(uint64_t bytes) {
  std::vector<StoredFile> entries = entriesOf(folder_);
  std::sort(entries.begin(), entries.end(), [](const StoredFile& a, const StoredFile& b) {
    return a.status.modified > b.status.modified;
  });
  Size removed;
  uint64_t total = 0;
  for (const StoredFile& entry : entries) {
    total += entry.status.size;
    if (total <= bytes && bytes > 0) continue;
    removeEmpty(entry.path);
    if (statusOf(entry.path).exists()) throw Error("cannot remove " + entry.path);
    removed = {removed.entries + 1, removed.bytes + entry.status.size};
  }
  removeEmpty(strf("{}/{}/total", folder_, kFormat));
  return removed;
}

void Store::enforceLimit(uint64_t bytes) {
  if (written_ == 0) return;
  tolerate([&] {
    // The total spares most builds a walk of the cache. It may run high, but never low.
    const std::string path = strf("{}/{}/total", folder_, kFormat);
    const FileLock lock(path + ".lock", [] {});
    const std::optional<uint64_t> before = decode<uint64_t>(tryReadFile(path).value_or(""));
    uint64_t total = before.value_or(0) + written_.exchange(0);
    if (!before || total > bytes) total = size().bytes;
    if (total > bytes) total -= std::min(total, trim(bytes - bytes / 10).bytes);
    writeFileAnew(path, encode(total));
  });
}

uint64_t cacheLimit() {
  const std::string named = environmentVariable("KFLAGS_CACHE_SIZE").value_or("");
  return parseSize(named.empty() ? "5G" : named, "KFLAGS_CACHE_SIZE");
}

}  // namespace kflags
