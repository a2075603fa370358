// The operations on files that are the same on every system.
#include "kflags/support/files.h"

#include "failure.h"
#include "native_path.h"

namespace kflags {

bool FileStatus::changedSince(int64_t time) const {
  // A time in whole seconds suggests a file system that rounds, by two seconds at worst.
  constexpr int64_t kSecond = 1'000'000'000;
  return exists() && changed + (changed % kSecond == 0 ? 2 * kSecond : 0) >= time;
}

std::string readFile(const std::string& path, size_t limit) {
  std::optional<std::string> bytes = tryReadFile(path, limit);
  if (!bytes) throw cannot("read", path);
  return std::move(*bytes);
}

bool writeFileIfChanged(const std::string& path, std::string_view bytes) {
  bool same = false;
  if (statusOf(path).size == bytes.size()) {
    viewFile(path, [&](std::string_view old) { same = old == bytes; });
  }
  if (!same) writeFile(path, bytes);
  return !same;
}

void makeFolders(const std::string& path) {
  std::error_code failure;
  fs::create_directories(nativePath(path), failure);
  if (failure) throw Error(strf("cannot make the folder {}: {}", path, failure.message()));
}

void removeAll(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(nativePath(path), ignored);
}

void writeFileAnew(const std::string& path, std::string_view bytes) {
  removeEmpty(path);
  writeFile(path, bytes);
}

void removeEmpty(const std::string& path) {
  std::error_code ignored;
  fs::remove(nativePath(path), ignored);
}

std::string temporaryFolder() {
  std::error_code failure;
  const fs::path folder = fs::temp_directory_path(failure);
  if (!failure) return absolutePath(textOf(folder));
  throw Error("there is no folder for temporary files: " + failure.message(),
              kWindows ? "check the variable TMP" : "check the variable TMPDIR");
}

TempFolder::TempFolder() : TempFolder(temporaryFolder()) {}

std::optional<FileLock> FileLock::ifFree(const std::string& path) {
  struct Taken : std::exception {};
  try {
    return FileLock(path, [] { throw Taken(); });
  } catch (const Taken&) {
    return std::nullopt;
  }
}

}  // namespace kflags
