#include "kflags/cache/file_table.h"

#include <thread>

#include "kflags/support/folder_watch.h"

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

// Objects, libraries, dependency files, and what build tools write on the way to them.
bool isBuildProduct(const std::string& lowerCaseName) {
  return lowerCaseName.starts_with(".ninja_") ||
         isOneOf(extensionOf(lowerCaseName),
                 ".o .obj .lo .lot .a .la .so .d .tpo .dwo .gcno .su .tmp");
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
  const std::string whole = joinPath(folder_, path);
  status = linkStatusOf(whole);
  place->second.isLink = status.kind == FileStatus::Kind::kLink;
  if (place->second.isLink) status = statusOf(whole);
  if (status.isFile() && status.changed >= start_ && start_ <= madeAt_) {
    tickAfter(madeAt_);
    status = statusOf(whole);
  }
  return place->second;
}

FileStatus FileTable::status(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return see(path).status;
}

bool FileTable::isLink(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return see(path).isLink;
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

void FileTable::useWatch(FolderWatch* watch) {
  const std::lock_guard lock(mutex_);
  watch_ = watch;
}

Strings FileTable::unwatchedBusyFolders() {
  const std::lock_guard lock(mutex_);
  return unwatchedBusyFolders_;
}

// Whether this entry of the absolute folder may have been made, removed or replaced during the run.
// An empty `entry` stands for any but the products of a build.
bool FileTable::mayHaveChanged(const std::string& folder, std::string_view entry) {
  const FileStatus now = statusOf(folder);
  if (!now.changedSince(start_)) return !now.isKnown();
  const std::lock_guard lock(mutex_);
  if (watch_ == nullptr || !now.isFolder()) return true;
  const FolderWatch::Names* changed = watch_->changedEntries(folder);
  if (changed == nullptr) {
    addOnce(unwatchedBusyFolders_, folder);
    return true;
  }
  return entry.empty() ? !std::ranges::all_of(*changed, isBuildProduct)
                       : changed->contains(lowered(entry));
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
    std::unique_lock lock(mutex_);
    const auto pinned = pinnedInodes_.find(folder);
    const bool isPinned = pinned != pinnedInodes_.end();
    const bool isReplaced = isPinned && pinned->second != now.inode;
    lock.unlock();
    // A new entry sets both times, and a rename only one.
    steady = !isReplaced && ((isPinned && now.changed == now.modified) ||
                             !mayHaveChanged(parent, fileName(folder)));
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

bool FileTable::mayHaveComeOrGone(const std::string& path) {
  std::string place = joinPath(folder_, path);
  std::string missingEntry;
  while (statusOf(place).kind == FileStatus::Kind::kMissing && place != parentOf(place)) {
    missingEntry = fileName(place);
    place = std::string(parentOf(place));
  }
  return mayHaveChanged(place, missingEntry);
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
