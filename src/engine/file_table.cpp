#include "file_table.h"

namespace kflags {

FileTable::FileTable(std::string folder, Cache& cache, int64_t start)
    : folder_(std::move(folder)), cache_(cache), start_(start) {
  for (HashedFile& file :
       cache.load<std::vector<HashedFile>>(key()).value_or(std::vector<HashedFile>())) {
    entries_.emplace(std::move(file.path), Entry{file.status, file.digest});
  }
}

FileTable::Entry& FileTable::see(const std::string& path) {
  Entry& entry = entries_[path];
  if (!entry.seen) {
    const FileStatus now = statusOf(joinPath(folder_, path));
    entry = {now, now == entry.status ? entry.digest : Digest(), true};
  }
  return entry;
}

FileStatus FileTable::status(const std::string& path) {
  const std::lock_guard lock(mutex_);
  return see(path).status;
}

Digest FileTable::digest(const std::string& path) {
  std::unique_lock lock(mutex_);
  Entry& entry = see(path);
  if (entry.digest != Digest() || !entry.status.isFile()) return entry.digest;
  lock.unlock();
  Digest digest;
  viewFile(joinPath(folder_, path), [&](std::string_view bytes) { digest = hashOf(bytes); });
  lock.lock();
  hashedAny_ = true;
  return entry.digest = digest;
}

bool FileTable::isPlainFolder(const std::string& path) {
  const std::lock_guard lock(mutex_);
  const auto [entry, added] = plainFolders_.try_emplace(path);
  if (added) entry->second = see(path).status.isFolder() && !isLink(joinPath(folder_, path));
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

bool FileTable::isSettled(const std::string& path) {
  const FileStatus first = status(path);
  return first.exists() && !first.changedSince(start_) &&
         statusOf(joinPath(folder_, path)) == first;
}

std::optional<std::vector<WatchedFile>> FileTable::watched() {
  const std::lock_guard lock(mutex_);
  std::vector<WatchedFile> files;
  for (const auto& [path, entry] : entries_) {
    if (!entry.seen) continue;
    if (entry.status.changedSince(start_)) return std::nullopt;
    files.push_back({joinPath(folder_, path), entry.status});
  }
  return files;
}

void FileTable::save() {
  constexpr size_t kMostRemembered = 100'000;
  const std::lock_guard lock(mutex_);
  if (!hashedAny_) return;
  std::vector<HashedFile> files;
  for (const auto& [path, entry] : entries_) {
    // A second edit within the same tick of the clock would leave the status as it is.
    if (entry.digest == Digest() || entry.status.changedSince(start_)) continue;
    if (entry.seen || entries_.size() < kMostRemembered)
      files.push_back({path, entry.status, entry.digest});
  }
  cache_.put(key(), encode(files));
}

}  // namespace kflags
