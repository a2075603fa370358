// What one run has seen of the files that it reads. Safe on any thread.
#pragma once

#include <mutex>
#include <unordered_map>

#include "kflags/cache/notebook.h"

namespace kflags {

class FolderWatch;

struct WatchedFile {
  std::string path;
  FileStatus status;

  // For an absolute path.
  [[nodiscard]] bool isUnchanged() const { return status.isKnown() && statusOf(path) == status; }
  static auto fields(auto& self) { return std::tie(self.path, self.status); }
};

// A file's content hash, which holds for as long as the file's status stays the same.
struct HashedFile {
  std::string path;
  FileStatus status;
  Digest digest;

  static auto fields(auto& self) { return std::tie(self.path, self.status, self.digest); }
};

// Looks at each file once, and hashes a file only if its status has changed since an earlier run.
// Relative paths start at the table's folder.
//
// Timestamps come from a clock that moves in ticks, so two writes within a tick leave one status.
// The table therefore waits for the tick to end before it looks at a file that new.
class FileTable {
 public:
  FileTable(std::string folder, Store& store, Notebook& notebook);

  Digest digest(const std::string& path);  // All zero if there is no readable file.
  FileStatus status(const std::string& path);
  bool isLink(const std::string& path);  // Whether the path's last part is a symbolic link.

  // Must come before any tool reads files. It waits for the next tick, from which on a change of a
  // file shows as a change during the run, and forgets the folders that were seen before that.
  void startClock();

  // Notes which folder the path and each path above it stand for, before a tool reads from there.
  // Without that, a folder whose entries change cannot be told from one that took its place.
  void pin(const std::string& folder);

  // From now on, a watched folder may gain and lose entries that the tool has no use for. Its
  // folders must have been added before the tool starts. Null ends the use.
  void useWatch(FolderWatch* watch);

  // The absolute paths of the folders that changed during the run, and that no watch covered.
  Strings unwatchedBusyFolders();

  // Whether each path exists, and has been the same file from the start of the run until now.
  bool areSettled(const Strings& paths);

  // Whether a file may have come or gone at this path since the start of the run. For a folder:
  // whether any file in it may have, other than a product of a build.
  bool mayHaveComeOrGone(const std::string& path);

  // Every path that was looked at, made absolute; nothing if one has changed or was unreadable.
  std::optional<std::vector<WatchedFile>> watched();

  void save();  // Keeps the new hashes for later runs.

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] int64_t start() const { return start_; }  // A time of fileClock().

 private:
  struct Entry {
    FileStatus status;
    Digest digest;
    bool isLink = false;
  };
  // The hashes from earlier runs, and those that this run has added.
  struct KnownHashes {
    std::unordered_map<std::string, HashedFile> byPath;
    bool isLoaded = false;
    bool hasNew = false;

    void load(std::optional<std::vector<HashedFile>> files);
  };

  Entry& see(const std::string& path);
  KnownHashes& hashesFor(const FileStatus& status);
  bool mayHaveChanged(const std::string& folder, std::string_view entry);
  bool isSteady(const std::string& folder, std::unordered_map<std::string, bool>& known);

  std::string folder_;
  Store& store_;
  Notebook& notebook_;
  int64_t madeAt_;  // By the exact clock.
  int64_t start_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::unordered_map<std::string, uint64_t> pinnedInodes_;  // By absolute path.
  KnownHashes smallFiles_;                                  // In the notebook.
  KnownHashes largeFiles_;  // Such as compilers. All runs on this machine share these.
  FolderWatch* watch_ = nullptr;
  Strings unwatchedBusyFolders_;
  bool hasFault_ = false;
};

}  // namespace kflags
