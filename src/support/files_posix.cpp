// File status, reading, atomic writing, temporary folders and locks, on POSIX.
#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <atomic>
#include <cstdlib>
#include <ctime>
#include <memory>

#include "descriptor_posix.h"
#include "failure.h"
#include "guardian_posix.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

// Returns a descriptor, making the file's folder if that is what is missing.
int create(const std::string& path, int flags, mode_t mode) {
  const auto attempt = [&] { return ::open(path.c_str(), flags | O_CREAT | O_CLOEXEC, mode); };
  const int descriptor = attempt();
  if (descriptor >= 0 || errno != ENOENT) return descriptor;
  makeFolders(std::string(parentOf(path)));
  return attempt();
}

FileStatus statusBy(int (*ask)(const char*, struct stat*), const std::string& path) {
  using Kind = FileStatus::Kind;
  struct stat status {};
  if (ask(path.c_str(), &status) != 0)
    return {lastErrorMeansAbsent() ? Kind::kMissing : Kind::kUnknown};
  const Kind kind = S_ISREG(status.st_mode)   ? Kind::kFile
                    : S_ISDIR(status.st_mode) ? Kind::kFolder
                    : S_ISLNK(status.st_mode) ? Kind::kLink
                                              : Kind::kOther;
  return {kind, static_cast<uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

}  // namespace

bool lastErrorMeansAbsent() {
  return contains(std::array{ENOENT, ENOTDIR, ELOOP, ENAMETOOLONG, EACCES}, errno);
}

FileStatus statusOf(const std::string& path) { return statusBy(::stat, path); }

FileStatus linkStatusOf(const std::string& path) { return statusBy(::lstat, path); }

int64_t fileClock() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME_COARSE, &now);  // The clock that the kernel stamps files with.
  return nanoseconds(now);
}

std::optional<std::vector<FolderEntry>> tryListFolder(const std::string& path) {
  std::vector<FolderEntry> entries;
  DIR* folder = opendir(path.c_str());
  if (folder == nullptr) return std::nullopt;
  const auto next = [&] {
    errno = 0;  // Only this tells a fault from the end.
    return readdir(folder);
  };
  while (const dirent* entry = next()) {
    const std::string_view name = entry->d_name;
    if (name == "." || name == "..") continue;
    unsigned char type = entry->d_type;
    struct stat status {};
    if (type == DT_UNKNOWN &&
        fstatat(dirfd(folder), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0) {
      type = IFTODT(status.st_mode);
    }
    entries.push_back({std::string(name), type == DT_DIR, type == DT_LNK, type == DT_REG});
  }
  const bool isWhole = errno == 0;
  closedir(folder);
  if (!isWhole) return std::nullopt;
  std::sort(entries.begin(), entries.end(),
            [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  return entries;
}

std::optional<std::string> tryReadFile(const std::string& path, size_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file.isOpen() || fstat(file.get(), &status) != 0) return std::nullopt;
  std::string bytes(std::min<size_t>(status.st_size + 1, limit), '\0');
  for (size_t used = 0;;) {
    if (used == bytes.size()) bytes.resize(2 * used + 4096);
    const ssize_t got = ::read(file.get(), bytes.data() + used, bytes.size() - used);
    if (got < 0 && errno != EINTR) return std::nullopt;
    if (got > 0) used += got;
    if (got == 0 || used >= limit) {
      bytes.resize(used);
      return bytes;
    }
  }
}

bool viewFile(const std::string& path, const std::function<void(std::string_view)>& use) {
  // Sources are below this size, so an editor that truncates one cannot fault a mapping.
  constexpr uint64_t kSmallestMapped = 1 << 20;
  if (statusOf(path).size < kSmallestMapped) {
    const std::optional<std::string> bytes = tryReadFile(path);
    if (bytes) use(*bytes);
    return bytes.has_value();
  }
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status {};
  if (!file.isOpen() || fstat(file.get(), &status) != 0) return false;
  const auto size = static_cast<size_t>(status.st_size);
  void* bytes = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (bytes == MAP_FAILED) return false;  // NOLINT(performance-no-int-to-ptr)
  const std::shared_ptr<void> mapping(bytes, [size](void* start) { munmap(start, size); });
  use({static_cast<const char*>(bytes), size});
  return true;
}

void writeFile(const std::string& path, std::string_view bytes, FileMode mode) {
  // The clock keeps apart containers that share a folder and have the same process number.
  static std::atomic<uint64_t> serial = fileClock();
  const std::string temporary = strf("{}.{:x}-{:x}.tmp", path, getpid(), serial++);
  Descriptor file(
      create(temporary, O_WRONLY | O_EXCL, mode == FileMode::kExecutable ? 0777 : 0666));
  if (!file.isOpen()) throw cannot("write", path);
  if (!writeAll(file.get(), bytes) || !file.close() ||
      ::rename(temporary.c_str(), path.c_str()) != 0) {
    const int cause = errno;
    ::unlink(temporary.c_str());
    errno = cause;
    throw cannot("write", path);
  }
}

void appendToFile(const std::string& path, std::string_view bytes) {
  const Descriptor file(create(path, O_WRONLY | O_APPEND, 0666));
  if (!file.isOpen() || !writeAll(file.get(), bytes)) throw cannot("write", path);
}

void moveFile(const std::string& from, const std::string& to) {
  if (::rename(from.c_str(), to.c_str()) != 0) throw cannot("write", to);
}

bool touchFile(const std::string& path) {
  return utimensat(AT_FDCWD, path.c_str(), nullptr, 0) == 0;
}

TempFolder::TempFolder(const std::string& parent) : path_(joinPath(parent, "kflags-XXXXXX")) {
  makeFolders(parent);
  if (mkdtemp(path_.data()) == nullptr) throw cannot("make a folder in", parent);
  guardFolder(path_);
}

TempFolder::~TempFolder() {
  removeAll(path_);
  releaseFolder(path_);
}

FileLock::FileLock(const std::string& path, const std::function<void()>& onWait) {
  const auto file = std::make_shared<Descriptor>(create(path, O_RDWR, 0666));
  if (!file->isOpen()) throw cannot("write", path);
  for (bool first = true; flock(file->get(), LOCK_EX | LOCK_NB) != 0; first = false) {
    if (errno != EWOULDBLOCK) throw cannot("lock", path);
    if (first) onWait();
    throwIfInterrupted();
    usleep(10'000);
  }
  file_ = file;
}

}  // namespace kflags
