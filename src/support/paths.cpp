// The part of files.h that is the same on every system.
#include <filesystem>

#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"

namespace kflags {

namespace fs = std::filesystem;

bool isAbsolute(std::string_view path) { return path.starts_with('/'); }

std::string joinPath(std::string_view folder, std::string_view path) {
  if (isAbsolute(path) || folder.empty() || folder == ".") return std::string(path);
  std::string out(folder);
  if (path != ".") append(out, out.ends_with('/') ? "" : "/", path);
  return out;
}

std::string normalPath(std::string_view path) {
  std::string out = fs::path(path).lexically_normal().generic_string();
  if (out.size() > 1 && out.ends_with('/')) out.pop_back();
  return out;
}

std::string relativePath(std::string_view path, std::string_view base) {
  return fs::path(normalPath(path)).lexically_relative(base).generic_string();
}

std::string_view parentOf(std::string_view path) {
  const size_t slash = path.rfind('/');
  return slash == std::string_view::npos ? "." : path.substr(0, std::max<size_t>(slash, 1));
}

std::string_view fileName(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view extensionOf(std::string_view path) {
  const std::string_view name = fileName(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

std::string currentFolder() { return fs::current_path().generic_string(); }

std::string absolutePath(std::string_view path) {
  return normalPath(isAbsolute(path) ? path : joinPath(currentFolder(), path));
}

std::string realPath(const std::string& path) {
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), failure);
  return normalPath(failure ? absolutePath(path) : real.generic_string());
}

std::string shownPath(std::string_view path) {
  const std::string relative = relativePath(absolutePath(path), currentFolder());
  return relative.starts_with("..") ? std::string(path) : relative;
}

bool FileStatus::changedSince(int64_t time) const {
  // A time in whole seconds suggests a file system that rounds, by two seconds at worst.
  constexpr int64_t kSecond = 1'000'000'000;
  return exists() && changed + (changed % kSecond == 0 ? 2 * kSecond : 0) >= time;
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
  fs::create_directories(path, failure);
  if (failure) throw Error(strf("cannot make the folder {}: {}", path, failure.message()));
}

void removeAll(const std::string& path) {
  std::error_code ignored;
  fs::remove_all(path, ignored);
}

void removeEmpty(const std::string& path) {
  std::error_code ignored;
  fs::remove(path, ignored);
}

TempFolder::TempFolder() : TempFolder(fs::temp_directory_path().generic_string()) {}

}  // namespace kflags
