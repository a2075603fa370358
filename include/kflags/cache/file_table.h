// What one build has seen of the files that it reads. Safe on any thread.
#pragma once

#include <map>
#include <mutex>
#include <unordered_map>

#include "kflags/cache/store.h"
#include "kflags/support/files.h"

namespace kflags {

struct WatchedFile {
  std::string path;  // Absolute.
  FileStatus status;

  [[nodiscard]] bool isUnchanged() const { return status.isKnown() && statusOf(path) == status; }
  static auto fields(auto& self) { return std::tie(self.path, self.status); }
};

// A file's content hash, which holds for as long as its status does.
struct HashedFile {
  std::string path;
  FileStatus status;
  Digest digest;

  static auto fields(auto& self) { return std::tie(self.path, self.status, self.digest); }
};

int64_t exactClock();

// Waits until what was written before `time` is older than fileClock(), and returns that.
int64_t tickAfter(int64_t time);

// Each file is looked at once, and hashed only if no process has hashed it with the same status.
// Relative paths start at the table's folder.
class FileTable {
 public:
  // The build starts at `start`, a time of fileClock() that has come. A file that changes then or
  // later may have been read in either state.
  FileTable(std::string folder, Store& store, int64_t start = tickAfter(exactClock()));

  Digest digest(const std::string& path);  // All zero if it is no readable file.
  FileStatus status(const std::string& path);

  // A folder and no link, so that `folder/..` is its parent.
  bool isPlainFolder(const std::string& path);

  // Drops each `folder/..` where that is so, and adds the folder to `dropped`. Sources that include
  // "../x/y.h" would otherwise give one header hundreds of names.
  std::string collapse(const std::string& path, Strings& dropped);

  // Notes which folder the path and each path above it stand for, before a tool reads from there.
  // Without that, a folder whose entries change cannot be told from one that took its place.
  void pin(const std::string& folder);

  // Whether each exists, and has been the same file from the start of the build until this moment.
  bool areSettled(const Strings& paths);

  // Whether something may have come or gone at this path since the start.
  [[nodiscard]] bool mayHaveComeOrGone(const std::string& path) const;

  // All that was looked at; nothing if some of it has changed or could not be read.
  std::optional<std::vector<WatchedFile>> watched();

  // Adds the new hashes to those in the store.
  void save();

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] int64_t start() const { return start_; }

 private:
  struct Entry {
    FileStatus status;
    Digest digest;
  };
  using Hashes = std::map<std::string, HashedFile>;  // Of one folder, by name.

  Entry& see(const std::string& path);
  Hashes loadHashes(const std::string& folder) const;
  bool isSteady(const std::string& folder, std::unordered_map<std::string, bool>& known);

  std::string folder_;
  Store& store_;
  int64_t start_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, bool> plainFolders_;
  std::unordered_map<std::string, uint64_t> pins_;  // Inodes, by absolute path.
  std::unordered_map<std::string, Hashes> oldHashes_;
  std::unordered_map<std::string, Hashes> newHashes_;
  bool hasFault_ = false;
};

}  // namespace kflags
