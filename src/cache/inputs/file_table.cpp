#include "kflags/cache/file_table.h"

#include <thread>

namespace kflags {
namespace {

using HashList = std::vector<HashedFile>;

LocalKey<HashList> hashesKey() { return LocalKey<HashList>::of("file hashes"); }

int64_t exactClock() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Waits until whatever was written before `time` is older than fileClock(), and returns the latter.
// Linux may stamp a file with the exact time, which is up to two ticks ahead of the files' clock.
int64_t tickAfter(int64_t time) {
  while (fileClock() <= time) std::this_thread::sleep_for(std::chrono::microseconds(200));
  return fileClock();
}

}  // namespace

FileTable::FileTable(std::string folder, Store& store, Notebook& notebook)
    : folder_(std::move(folder)),
      store_(store),
      notebook_(notebook),
      madeAt_(exactClock()),
      start_(fileClock()) {
  pin(".");
}

void FileTable::startClock() {
  start_ = tickAfter(madeAt_);
  std::erase_if(entries_, [](const auto& entry) { return !entry.second.status.isFile(); });
}

FileTable::Entry& FileTable::see(const std::string& path) {
  const auto [place, isNew] = entries_.try_emplace(path);
  FileStatus& status = place->second.status;
  if (!isNew) return place->second;
  status = statusOf(joinPath(folder_, path));
  if (status.isFile() && status.changed >= start_ && start_ <= madeAt_) {
    tickAfter(madeAt_);
    status = statusOf(joinPath(folder_, path));
  }
  return place->second;
}

FileStatus FileTable::status(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return see(path).status;
}

void FileTable::KnownHashes::load(std::optional<HashList> files) {
  isLoaded = true;
  for (HashedFile& file : std::move(files).value_or(HashList()))
    byPath.emplace(std::string(file.path), std::move(file));
}

FileTable::KnownHashes& FileTable::hashesFor(const FileStatus& status) {
  constexpr uint64_t kLargeFile = 256 << 10;
  const bool isLarge = status.size >= kLargeFile;
  KnownHashes& hashes = isLarge ? largeFiles_ : smallFiles_;
  if (!hashes.isLoaded)
    hashes.load(isLarge ? store_.load(hashesKey()) : notebook_.read(hashesKey()));
  return hashes;
}

Digest FileTable::digest(const std::string& path) {
  std::unique_lock lock(mutex_);
  Entry& entry = see(path);
  if (entry.digest != Digest() || !entry.status.isFile()) return entry.digest;
  HashedFile file{joinPath(folder_, path), entry.status, {}};
  KnownHashes& hashes = hashesFor(file.status);
  if (const auto old = hashes.byPath.find(file.path);
      old != hashes.byPath.end() && old->second.status == file.status) {
    return entry.digest = old->second.digest;
  }

  lock.unlock();
  const bool wasRead =
      viewFile(file.path, [&](std::string_view bytes) { file.digest = hashOf(bytes); }) &&
      statusOf(file.path) == file.status;
  lock.lock();
  hasFault_ = hasFault_ || !wasRead;
  if (!wasRead) return {};
  if (!file.status.changedSince(start_)) {
    hashes.byPath[file.path] = file;
    hashes.hasNew = true;
  }
  return entry.digest = file.digest;
}

void FileTable::pin(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  for (std::string path = joinPath(folder_, folder); !pinnedInodes_.contains(path);
       path = std::string(parentOf(path))) {
    pinnedInodes_[path] = linkStatusOf(path).inode;
  }
}

// Whether the absolute path has stood for one folder since the start. A file keeps its times when a
// folder above it is renamed, but the renamed folder and its parent get new times.
bool FileTable::isSteady(const std::string& folder, std::unordered_map<std::string, bool>& known) {
  const std::string parent(parentOf(folder));
  const auto [entry, added] = known.try_emplace(folder, true);
  if (!added || parent == folder) return entry->second;
  const FileStatus now = linkStatusOf(folder);
  bool steady = now.exists();
  if (now.kind == FileStatus::Kind::kLink) {
    steady = !now.changedSince(start_) && isSteady(realPath(folder), known);
  } else if (now.changedSince(start_) && fileName(folder) != ".." && fileName(folder) != ".") {
    const std::lock_guard lock(mutex_);
    const auto pinned = pinnedInodes_.find(folder);
    // A new entry sets both times, and a rename only one.
    steady = pinned != pinnedInodes_.end()
                 ? pinned->second == now.inode && now.changed == now.modified
                 : !statusOf(parent).changedSince(start_);
  }
  steady = steady && isSteady(parent, known);
  return known[folder] = steady;
}

bool FileTable::areSettled(const Strings& paths) {
  std::unordered_map<std::string, bool> folders;
  return std::all_of(paths.begin(), paths.end(), [&](const std::string& path) {
    const FileStatus first = status(path);
    const std::string whole = joinPath(folder_, path);
    FileStatus now = linkStatusOf(whole);
    if (now.kind == FileStatus::Kind::kLink) {
      if (now.changedSince(start_) || !isSteady(std::string(parentOf(realPath(whole))), folders))
        return false;
      now = statusOf(whole);
    }
    return first.exists() && !first.changedSince(start_) && now == first &&
           isSteady(std::string(parentOf(whole)), folders);
  });
}

bool FileTable::mayHaveComeOrGone(const std::string& path) const {
  for (std::string place = joinPath(folder_, path);; place = std::string(parentOf(place))) {
    const FileStatus now = statusOf(place);
    if (now.kind != FileStatus::Kind::kMissing || place == parentOf(place))
      return !now.isKnown() || now.changedSince(start_);
  }
}

std::optional<std::vector<WatchedFile>> FileTable::watched() {
  const std::lock_guard lock(mutex_);
  if (hasFault_) return std::nullopt;
  std::vector<WatchedFile> files;
  for (const auto& [path, entry] : entries_) {
    if (entry.status.changedSince(start_)) return std::nullopt;
    files.push_back({joinPath(folder_, path), entry.status});
  }
  return files;
}

void FileTable::save() {
  const std::lock_guard lock(mutex_);
  // Past `most` files, those that are gone or have changed are dropped.
  const auto listOf = [](KnownHashes& hashes, size_t most) {
    hashes.hasNew = false;
    HashList files;
    for (const auto& [path, file] : hashes.byPath) {
      if (hashes.byPath.size() <= most || statusOf(path) == file.status) files.push_back(file);
    }
    return files;
  };
  if (smallFiles_.hasNew) notebook_.write(hashesKey(), listOf(smallFiles_, 20'000));
  if (!largeFiles_.hasNew) return;
  largeFiles_.load(store_.load(hashesKey()));  // Other runs may have added some.
  store_.save(hashesKey(), listOf(largeFiles_, 200));
}

}  // namespace kflags
