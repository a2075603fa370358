#include "kflags/cache/store.h"

#include <utility>

#include "kflags/support/compression.h"
#include "kflags/support/process.h"
#include "kflags/support/sizes.h"

namespace kflags {
namespace {

// Raise this when a key or an entry changes its meaning.
constexpr std::string_view kFormat = "kflags-v9";

struct StoredFile {
  std::string path;
  FileStatus status;
};

// Finds damage, and an entry that lies under another's name.
uint64_t checksum(const Digest& key, std::string_view bytes) {
  return hashPair(key.low, hash64(bytes));
}

bool startsWithHex(std::string_view name, size_t digits) {
  return name.size() >= digits && name.find_first_not_of("0123456789abcdef") >= digits;
}

// Lists only files with kflags's own names, so that a cache pointed at the wrong folder loses
// nothing. The entries of other versions count, and so does what a killed writer left.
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

std::string Store::pathOf(StorePart part, const Digest& key) const {
  const std::string name = key.hex();
  return strf("{}/{}-{}/{}/{}", folder_, kFormat, part == StorePart::kLocal ? "local" : "shareable",
              name[0], name);
}

std::string Store::totalPath() const { return strf("{}/{}-local/total", folder_, kFormat); }

std::optional<std::string> Store::read(StorePart part, const Digest& key) const {
  const std::string path = pathOf(part, key);
  std::optional<std::string> bytes = tryReadFile(path);
  if (!bytes || bytes->size() < sizeof(uint64_t)) return std::nullopt;
  const size_t size = bytes->size() - sizeof(uint64_t);
  const std::optional<uint64_t> stored = decode<uint64_t>(std::string_view(*bytes).substr(size));
  bytes->resize(size);
  if (stored != checksum(key, *bytes)) return std::nullopt;
  if (access_ == Access::kReadWrite) touchFile(path);
  return part == StorePart::kShareable ? decompressed(*bytes) : std::move(bytes);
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

void Store::write(StorePart part, const Digest& key, std::string bytes) {
  tolerate([&] {
    if (part == StorePart::kShareable) bytes = compressed(bytes);
    encodeTo(bytes, checksum(key, bytes));
    // A reader that finds no local entry for a moment loses nothing but time.
    if (part == StorePart::kLocal) removeEmpty(pathOf(part, key));
    writeFile(pathOf(part, key), bytes);
    written_ += bytes.size();
  });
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
  removeEmpty(totalPath());
  return removed;
}

void Store::enforceLimit(uint64_t bytes) {
  if (written_ == 0) return;
  tolerate([&] {
    // The total spares most builds a walk of the cache. It may run high, but never low.
    const std::string path = totalPath();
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
  return named.empty() ? kDefaultCacheLimit : parseSize(named, "KFLAGS_CACHE_SIZE");
}

}  // namespace kflags
