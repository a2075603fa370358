#include <atomic>

#include "failure.h"
#include "handle_win32.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

// Windows counts tenths of microseconds from 1601.
int64_t nanoseconds(int64_t ticks) { return (ticks - 116'444'736'000'000'000) * 100; }

// Shared in every way, so that kflags never keeps an editor or another build from a file.
HANDLE open(const std::string& path, DWORD access, DWORD creation = OPEN_EXISTING) {
  return CreateFileW(wide(path).c_str(), access,
                     FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, creation,
                     FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

// What is written to `nul.h` or into `aux` goes to a device, and is lost.
void refuseDeviceNames(const std::string& path) {
  for (const std::string_view part : split(path, '/')) {
    const std::string stem = lowered(part.substr(0, part.find('.')));
    const bool port = stem.size() == 4 && (stem.starts_with("com") || stem.starts_with("lpt")) &&
                      isDigit(stem[3]);
    if (port || stem == "con" || stem == "prn" || stem == "aux" || stem == "nul") {
      throw Error(strf("cannot write {}: on Windows, '{}' names a device", path, stem),
                  "rename the manifest, configuration or target");
    }
  }
}

// Makes the file's folder if that is what is missing.
HANDLE create(const std::string& path, DWORD creation, DWORD access = GENERIC_WRITE) {
  refuseDeviceNames(path);
  HANDLE file = open(path, access, creation);
  if (file != INVALID_HANDLE_VALUE || GetLastError() != ERROR_PATH_NOT_FOUND) return file;
  makeFolders(std::string(parentOf(path)));
  return open(path, access, creation);
}

// A reader, such as a virus scanner, holds off the rename for a moment.
bool replace(const std::string& from, const std::string& to) {
  for (DWORD pause = 1;; pause *= 2) {
    if (MoveFileExW(wide(from).c_str(), wide(to).c_str(), MOVEFILE_REPLACE_EXISTING) != 0)
      return true;
    const DWORD cause = GetLastError();
    if (pause > 1000 || (cause != ERROR_ACCESS_DENIED && cause != ERROR_SHARING_VIOLATION))
      return false;
    Sleep(pause);
  }
}

std::string uniqueWord() {
  static std::atomic<uint64_t> serial = fileClock();
  return strf("{:x}-{:x}", GetCurrentProcessId(), serial++);
}

}  // namespace

bool lastErrorMeansAbsent() {
  constexpr std::array<DWORD, 6> kAbsent = {ERROR_FILE_NOT_FOUND, ERROR_PATH_NOT_FOUND,
                                            ERROR_INVALID_NAME,   ERROR_DIRECTORY,
                                            ERROR_ACCESS_DENIED,  ERROR_FILENAME_EXCED_RANGE};
  return contains(kAbsent, GetLastError());
}

FileStatus statusOf(const std::string& path) {
  const Handle file(open(path, FILE_READ_ATTRIBUTES));
  BY_HANDLE_FILE_INFORMATION facts{};
  FILE_BASIC_INFO times{};
  if (!file.isOpen() || GetFileInformationByHandle(file.get(), &facts) == 0 ||
      GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == 0) {
    return {lastErrorMeansAbsent() ? FileStatus::Kind::kMissing : FileStatus::Kind::kUnknown};
  }
  const bool isFolder = (facts.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
  // FAT keeps no time of change.
  const int64_t changed =
      times.ChangeTime.QuadPart != 0 ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
  return {isFolder ? FileStatus::Kind::kFolder : FileStatus::Kind::kFile,
          uint64_t{facts.nFileSizeHigh} << 32 | facts.nFileSizeLow,
          uint64_t{facts.nFileIndexHigh} << 32 | facts.nFileIndexLow,
          nanoseconds(times.LastWriteTime.QuadPart), nanoseconds(changed)};
}

// The times are those of the link's target.
FileStatus linkStatusOf(const std::string& path) {
  FileStatus status = statusOf(path);
  const DWORD attributes = GetFileAttributesW(wide(path).c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0)
    status.kind = FileStatus::Kind::kLink;
  return status;
}

int64_t fileClock() {
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);  // The clock that NTFS stamps files with.
  return nanoseconds(int64_t{now.dwHighDateTime} << 32 | now.dwLowDateTime);
}

std::optional<std::vector<FolderEntry>> tryListFolder(const std::string& path) {
  std::vector<FolderEntry> entries;
  WIN32_FIND_DATAW entry{};
  HANDLE search = FindFirstFileW(wide(joinPath(path, "*")).c_str(), &entry);
  if (search == INVALID_HANDLE_VALUE) return std::nullopt;
  do {
    std::string name = narrow(entry.cFileName);
    // The placeholders of cloud folders are reparse points too, but no links.
    const bool link = (entry.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0 &&
                      IsReparseTagNameSurrogate(entry.dwReserved0);
    const bool folder = (entry.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0;
    if (name != "." && name != "..")
      entries.push_back({std::move(name), folder && !link, link, !folder && !link});
  } while (FindNextFileW(search, &entry) != 0);
  const bool isWhole = GetLastError() == ERROR_NO_MORE_FILES;
  FindClose(search);
  if (!isWhole) return std::nullopt;
  std::sort(entries.begin(), entries.end(),
            [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  return entries;
}

std::optional<std::string> tryReadFile(const std::string& path, size_t limit) {
  const Handle file(open(path, GENERIC_READ));
  if (!file.isOpen()) return std::nullopt;
  std::string bytes;
  for (DWORD got = 1, step = 1 << 16; got > 0 && bytes.size() < limit;) {
    const size_t used = bytes.size();
    bytes.resize(used + step);
    if (ReadFile(file.get(), bytes.data() + used, step, &got, nullptr) == 0) return std::nullopt;
    bytes.resize(used + got);
    step = std::min<DWORD>(2 * step, 1 << 24);
  }
  return bytes;
}

// A mapping would keep others from replacing the file.
bool viewFile(const std::string& path, const std::function<void(std::string_view)>& use) {
  const std::optional<std::string> bytes = tryReadFile(path);
  if (bytes) use(*bytes);
  return bytes.has_value();
}

void writeFile(const std::string& path, std::string_view bytes, FileMode /*mode*/) {
  refuseDeviceNames(path);
  const std::string temporary = strf("{}.{}.tmp", path, uniqueWord());
  Handle file(create(temporary, CREATE_NEW));
  const bool written = file.isOpen() && writeAll(file.get(), bytes);
  file.close();
  if (written && replace(temporary, path)) return;
  const DWORD cause = GetLastError();
  DeleteFileW(wide(temporary).c_str());
  SetLastError(cause);
  throw cannot("write", path);
}

void appendToFile(const std::string& path, std::string_view bytes) {
  const Handle file(create(path, OPEN_ALWAYS, FILE_APPEND_DATA));
  if (!file.isOpen() || !writeAll(file.get(), bytes)) throw cannot("write", path);
}

void moveFile(const std::string& from, const std::string& to) {
  refuseDeviceNames(to);
  if (!replace(from, to)) throw cannot("write", to);
}

bool touchFile(const std::string& path) {
  const Handle file(open(path, FILE_WRITE_ATTRIBUTES));
  FILETIME now{};
  GetSystemTimeAsFileTime(&now);
  return file.isOpen() && SetFileTime(file.get(), nullptr, nullptr, &now) != 0;
}

TempFolder::TempFolder(const std::string& parent)
    : path_(joinPath(parent, "kflags-" + uniqueWord())) {
  makeFolders(parent);
  if (CreateDirectoryW(wide(path_).c_str(), nullptr) == 0) throw cannot("make a folder in", parent);
}

TempFolder::~TempFolder() { removeAll(path_); }

FileLock::FileLock(const std::string& path, const std::function<void()>& onWait) {
  const auto file = std::make_shared<Handle>(create(path, OPEN_ALWAYS));
  if (!file->isOpen()) throw cannot("write", path);
  for (bool first = true;; first = false) {
    OVERLAPPED start{};
    constexpr DWORD kFlags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
    if (LockFileEx(file->get(), kFlags, 0, 1, 0, &start) != 0) break;
    if (GetLastError() != ERROR_LOCK_VIOLATION) throw cannot("lock", path);
    if (first) onWait();
    throwIfInterrupted();
    Sleep(10);
  }
  file_ = file;
}

}  // namespace kflags
