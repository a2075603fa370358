// What one build has seen of the files that it reads. Safe on any thread.
#pragma once

#include <unordered_map>

#include "kflags/engine/cache.h"
#include "kflags/support/files.h"

namespace kflags {

struct WatchedFile {
  std::string path;  // Absolute.
  FileStatus status;

  static auto fields(auto& self) { return std::tie(self.path, self.status); }
};

// A file's content hash, which holds for as long as its status does.
struct HashedFile {
  std::string path;
  FileStatus status;
  Digest digest;

  static auto fields(auto& self) { return std::tie(self.path, self.status, self.digest); }
};

// Each file is looked at once, and hashed only if no earlier build hashed it with the same status.
// Relative paths start at the project's folder.
class FileTable {
 public:
  // A file that changes after `start` may have been read in either state.
  FileTable(std::string folder, Cache& cache, int64_t start);

  Digest digest(const std::string& path);  // All zero if it is no readable file.
  FileStatus status(const std::string& path);

  // A folder and no link, so that `folder/..` is its parent.
  bool isPlainFolder(const std::string& path);

  // Drops each `folder/..` where that is so, and adds the folder to `dropped`. Sources that include
  // "../x/y.h" would otherwise give one header hundreds of names.
  std::string collapse(const std::string& path, Strings& dropped);

  // Whether it exists, and has been the same from the start of the build until this moment.
  bool isSettled(const std::string& path);

  // All that was looked at; nothing if some of it was not settled.
  std::optional<std::vector<WatchedFile>> watched();

  void save();

  [[nodiscard]] const std::string& folder() const { return folder_; }

 private:
  struct Entry {
    FileStatus status;
    Digest digest;
    bool seen = false;  // By this build.
  };

  Entry& see(const std::string& path);
  [[nodiscard]] Digest key() const { return digestOf("file hashes", folder_); }

  std::string folder_;
  Cache& cache_;
  int64_t start_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, bool> plainFolders_;
  bool hashedAny_ = false;
};

}  // namespace kflags
