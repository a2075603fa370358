#include "kflags/cache/store.h"

#include <utility>

#include "kflags/support/process.h"
#include "kflags/support/sizes.h"
#include "store/entry_format.h"

namespace kflags {
namespace {

struct StoredFile {
  std::string path;
  FileStatus status;
};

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
  const bool isLocal = part == StorePart::kLocal;
  return strf("{}/kflags-v{}-{}/{}/{}", folder_, isLocal ? kLocalVersion : kShareableVersion,
              isLocal ? "local" : "shareable", name[0], name);
}

std::string Store::totalPath() const {
  return strf("{}/kflags-v{}-local/total", folder_, kLocalVersion);
}

std::optional<std::string> Store::read(StorePart part, const Digest& key) const {
  const std::string path = pathOf(part, key);
  std::string entry = tryReadFile(path).value_or("");
  std::optional<std::string> bytes = part == StorePart::kShareable
                                         ? unpackedEntry(key, std::move(entry))
                                         : withoutChecksum(key, std::move(entry));
  if (bytes && isWritable()) touchFile(path);
  return bytes;
}

std::optional<std::string> Store::loadPacked(const Digest& key) const {
  std::optional<std::string> entry = tryReadFile(pathOf(StorePart::kShareable, key));
  return entry && withoutChecksum(key, *entry) ? std::move(entry) : std::nullopt;
}

void Store::savePacked(const Digest& key, std::string_view entry) {
  tolerate([&] { writeEntry(StorePart::kShareable, key, entry); });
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
    writeEntry(part, key,
               part == StorePart::kShareable ? packedEntry(key, bytes)
                                             : withChecksum(key, std::move(bytes)));
  });
}

void Store::writeEntry(StorePart part, const Digest& key, std::string_view entry) {
  // A reader that finds no local entry for a moment loses nothing but time.
  if (part == StorePart::kLocal) removeEmpty(pathOf(part, key));
  writeFile(pathOf(part, key), entry);
  written_ += entry.size();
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
