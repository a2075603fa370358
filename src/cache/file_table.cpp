#include "kflags/cache/file_table.h"

#include <thread>

namespace kflags {
namespace {

Digest hashesKey(const std::string& folder) { return digestOf("file hashes", folder); }

}  // namespace

int64_t exactClock() {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Linux may stamp a file with the exact time, which is up to two ticks ahead of the files' clock.
int64_t tickAfter(int64_t time) {
  while (fileClock() <= time) std::this_thread::sleep_for(std::chrono::microseconds(200));
  return fileClock();
}

FileTable::FileTable(std::string folder, Store& store, int64_t start)
    : folder_(std::move(folder)), store_(store), start_(start) {
  pin(".");
}

FileTable::Entry& FileTable::see(const std::string& path) {
  const auto [entry, added] = entries_.try_emplace(path);
  if (added) entry->second.status = statusOf(joinPath(folder_, path));
  return entry->second;
}

FileStatus FileTable::status(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return see(path).status;
}

FileTable::Hashes FileTable::loadHashes(const std::string& folder) const {
  Hashes hashes;
  using List = std::vector<HashedFile>;
  for (const HashedFile& file : store_.load<List>(hashesKey(folder)).value_or(List()))
    hashes.emplace(file.path, file);
  return hashes;
}

Digest FileTable::digest(const std::string& path) {
  std::unique_lock lock(mutex_);
  Entry& entry = see(path);
  if (entry.digest != Digest() || !entry.status.isFile()) return entry.digest;
  const std::string whole = joinPath(folder_, path);
  const std::string folder(parentOf(whole));
  HashedFile file{std::string(fileName(whole)), entry.status, {}};
  const auto [hashes, added] = oldHashes_.try_emplace(folder);
  if (added) hashes->second = loadHashes(folder);
  if (const auto old = hashes->second.find(file.path);
      old != hashes->second.end() && old->second.status == file.status) {
    return entry.digest = old->second.digest;
  }

  lock.unlock();
  const bool wasRead =
      viewFile(whole, [&](std::string_view bytes) { file.digest = hashOf(bytes); }) &&
      statusOf(whole) == file.status;
  lock.lock();
  hasFault_ = hasFault_ || !wasRead;
  if (!wasRead) return {};
  // A second edit within the same tick of the clock would leave the status as it is.
  if (!file.status.changedSince(start_)) newHashes_[folder][file.path] = file;
  return entry.digest = file.digest;
}

bool FileTable::isPlainFolder(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto [entry, added] = plainFolders_.try_emplace(path);
  if (added)
    entry->second = see(path).status.isFolder() && linkStatusOf(joinPath(folder_, path)).isFolder();
  return entry->second;
}

std::string FileTable::collapse(const std::string& path, Strings& dropped) {
  if (!has(path, "..")) return path;
  const std::string_view root = rootOf(path);
  std::string out(root.empty() ? "." : root);
  for (const std::string_view part : split(std::string_view(path).substr(root.size()), '/')) {
    if (part == ".." && out != "." && fileName(out) != ".." && isPlainFolder(out)) {
      addOnce(dropped, out);
      out = std::string(parentOf(out));
    } else if (!part.empty()) {
      out = joinPath(out, part);
    }
  }
  return out;
}

void FileTable::pin(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  for (std::string path = joinPath(folder_, folder); !pins_.contains(path);
       path = std::string(parentOf(path))) {
    pins_[path] = linkStatusOf(path).inode;
  }
}

// Whether the absolute path has stood for one folder since the start. A file keeps its times when a
// folder above it is renamed, but that folder and its parent get new ones.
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
    const auto pinned = pins_.find(folder);
    // A new entry sets both times, and a rename only one.
    steady = pinned != pins_.end() ? pinned->second == now.inode && now.changed == now.modified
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

// Another process may save the same folder at once. The loser's hashes are then only made again.
void FileTable::save() {
  constexpr size_t kMostInFolder = 20'000;
  const std::lock_guard lock(mutex_);
  for (auto& [folder, hashes] : newHashes_) {
    if (Hashes stored = loadHashes(folder); stored.size() < kMostInFolder) hashes.merge(stored);
    std::vector<HashedFile> files;
    for (const auto& [name, file] : hashes) files.push_back(file);
    store_.put(hashesKey(folder), encode(files));
  }
  newHashes_.clear();
}

}  // namespace kflags
