// Paths and files. Paths are UTF-8 with forward slashes. A failure throws an Error that names the
// path, unless the function says otherwise.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <unordered_map>

#include "kflags/support/platform.h"
#include "kflags/support/text.h"

namespace kflags {

// These work on the text alone and never follow a symbolic link.
std::string_view rootOf(std::string_view path);  // "/"; on Windows also "C:/" or "//host/share/".
inline bool isAbsolute(std::string_view path) { return !rootOf(path).empty(); }
std::string joinPath(std::string_view folder, std::string_view path);  // `path` if it is absolute.
std::string normalPath(std::string_view path);
std::string relativePath(std::string_view path, std::string_view base);  // Unless roots differ.
std::string_view parentOf(std::string_view path);
std::string_view fileName(std::string_view path);
std::string_view withoutLeadingDots(std::string_view path);  // "a/b" for "././a/b".
std::string_view stemOf(std::string_view path);       // The file's name without its extension.
std::string_view extensionOf(std::string_view path);  // With its dot.

// For a path from outside. On Windows, this turns its backslashes into slashes.
std::string slashedPath(std::string_view path);

// Equal for two spellings of one path: Windows ignores letter case.
std::string pathKey(std::string_view path);

// What `path` is called from `folder`, if it starts with that folder.
std::optional<std::string_view> pathWithin(std::string_view path, std::string_view folder);
std::optional<std::string_view> pathWithinAny(std::string_view path, const Strings& folders);

std::string currentFolder();
std::string absolutePath(std::string_view path);
std::string realPath(const std::string& path);  // With links resolved, as far as it exists.
std::string shownPath(std::string_view path);   // Relative, if it is under the current folder.

// Gives what realPath does, for many paths: it looks at each folder once.
class RealPaths {
 public:
  std::string of(const std::string& path);
  const std::string& ofFolder(std::string_view folder);

 private:
  std::unordered_map<std::string, std::string> folders_;
};

// Enough about a file to tell that it has not changed. All zero if it does not exist.
// After a fault of the system, such as an I/O error, its kind is kUnknown.
struct FileStatus {
  enum class Kind : uint64_t { kMissing, kFile, kFolder, kOther, kLink, kUnknown };

  Kind kind = Kind::kMissing;
  uint64_t size = 0;
  uint64_t inode = 0;
  int64_t modified = 0;  // Nanoseconds.
  int64_t changed = 0;   // Unlike `modified`, no program can set this back.

  [[nodiscard]] bool exists() const { return kind != Kind::kMissing && isKnown(); }
  [[nodiscard]] bool isKnown() const { return kind != Kind::kUnknown; }
  [[nodiscard]] bool isFile() const { return kind == Kind::kFile; }
  [[nodiscard]] bool isFolder() const { return kind == Kind::kFolder; }

  // Whether the file may have changed at or after `time`, which fileClock() gave.
  [[nodiscard]] bool changedSince(int64_t time) const;

  bool operator==(const FileStatus&) const = default;
};

FileStatus statusOf(const std::string& path);      // Follows links; never throws.
FileStatus linkStatusOf(const std::string& path);  // Of a link itself; never throws.
int64_t fileClock();  // No later change gets an earlier time than this.

struct FolderEntry {
  std::string name;
  bool isFolder;  // False for a link to one.
  bool isLink;
  bool isFile = false;  // A regular file. False for a link to one.
};

// Sorted by name. If the folder cannot be read, the first gives nothing and the second no entries.
std::optional<std::vector<FolderEntry>> tryListFolder(const std::string& path);
inline std::vector<FolderEntry> listFolder(const std::string& path) {
  return tryListFolder(path).value_or(std::vector<FolderEntry>());
}

// These may stop once they have `limit` bytes.
std::string readFile(const std::string& path, size_t limit = SIZE_MAX);
std::optional<std::string> tryReadFile(const std::string& path, size_t limit = SIZE_MAX);

// Hands the file's bytes to `use` without copying them; false if it cannot be read.
bool viewFile(const std::string& path, const std::function<void(std::string_view)>& use);

enum class FileMode { kData, kExecutable };

// Replaces the file atomically, and makes its folder if need be.
void writeFile(const std::string& path, std::string_view bytes, FileMode mode = FileMode::kData);

// Leaves a file that already has these bytes alone. Returns whether it wrote.
bool writeFileIfChanged(const std::string& path, std::string_view bytes);

// Adds to the end of a file in one step, so that processes need not take turns.
void appendToFile(const std::string& path, std::string_view bytes);

void moveFile(const std::string& from, const std::string& to);  // Replaces `to` atomically.
void makeFolders(const std::string& path);
bool touchFile(const std::string& path);  // Never throws; false if it failed.
void removeAll(const std::string& path);  // Never throws.
// Like writeFile, but for a moment there is no file. That is quicker, as ext4 starts to write a
// file to the disk at once if it is renamed over another.
void writeFileAnew(const std::string& path, std::string_view bytes);

void removeEmpty(const std::string& path);  // A file or an empty folder; never throws.

std::string temporaryFolder();  // The system's, which TMPDIR or TMP may name.

// A new folder, removed with its contents when this goes out of scope. On POSIX it is also removed
// if this process is killed.
class TempFolder {
 public:
  TempFolder();
  explicit TempFolder(const std::string& parent);
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  [[nodiscard]] const std::string& path() const { return path_; }
  std::string operator/(std::string_view name) const { return joinPath(path_, name); }

 private:
  std::string path_;
};

// An exclusive lock between processes, which the system releases when its owner dies.
class FileLock {
 public:
  // Calls `onWait` once if another process has the lock.
  FileLock(const std::string& path, const std::function<void()>& onWait);

  static std::optional<FileLock> ifFree(const std::string& path);

 private:
  std::shared_ptr<void> file_;
};

}  // namespace kflags
