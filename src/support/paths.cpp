// Spells, joins and compares paths.
#include "kflags/support/files.h"
#include "native_path.h"

namespace kflags {
namespace {

constexpr std::string_view kSeparators = kWindows ? "/\\" : "/";

// libstdc++ knows no network roots, so it is given each path as from a plain one.
fs::path fromPlainRoot(std::string_view path) {
  const std::string_view root = rootOf(path);
  return nativePath(root.empty() ? path : strf("/{}", path.substr(root.size()))).lexically_normal();
}

// Most paths are, and taking one apart is slow.
bool isPlainlyNormal(std::string_view path) {
  return !kWindows && !path.starts_with('.') && !path.ends_with('/') && !has(path, "/.") &&
         !has(path, "//");
}

}  // namespace

std::string_view rootOf(std::string_view path) {
  const auto separates = [&](size_t at) {
    return at < path.size() && contains(kSeparators, path[at]);
  };
  if (kWindows && separates(2) && path[1] == ':') return path.substr(0, 3);
  if (kWindows && separates(0) && separates(1)) {
    const size_t host = std::min(path.find_first_of(kSeparators, 2), path.size());
    return path.substr(0, std::min(path.find_first_of(kSeparators, host + 1), path.size()) + 1);
  }
  return path.substr(0, separates(0) ? 1 : 0);
}

std::string joinPath(std::string_view folder, std::string_view path) {
  if (isAbsolute(path) || folder.empty() || folder == ".") return std::string(path);
  std::string out(folder);
  if (path != ".") append(out, out.ends_with('/') ? "" : "/", path);
  return out;
}

std::string normalPath(std::string_view path) {
  if (isPlainlyNormal(path)) return std::string(path);
  std::string out = textOf(fromPlainRoot(path));
  if (out.size() > 1 && out.ends_with('/')) out.pop_back();
  return isAbsolute(path) ? slashedPath(rootOf(path)) + out.substr(1) : out;
}

std::string relativePath(std::string_view path, std::string_view base) {
  const std::string normal = normalPath(path);
  if (pathKey(rootOf(path)) != pathKey(rootOf(base))) return isAbsolute(path) ? normal : "";
  if (const auto inside = pathWithin(normal, base)) return std::string(*inside);
  return textOf(fromPlainRoot(normal).lexically_relative(fromPlainRoot(base)));
}

std::string_view parentOf(std::string_view path) {
  const size_t slash = path.find_last_of(kSeparators);
  return slash == std::string_view::npos ? "."
                                         : path.substr(0, std::max(slash, rootOf(path).size()));
}

std::string_view fileName(std::string_view path) {
  return path.substr(path.find_last_of(kSeparators) + 1);
}

std::string_view withoutLeadingDots(std::string_view path) {
  while (path.starts_with("./")) path.remove_prefix(2);
  return path;
}

std::string_view stemOf(std::string_view path) {
  const std::string_view name = fileName(path);
  return name.substr(0, name.size() - extensionOf(name).size());
}

std::string_view extensionOf(std::string_view path) {
  const std::string_view name = fileName(path);
  return name.substr(std::min(name.rfind('.'), name.size()));
}

std::string slashedPath(std::string_view path) {
  return kWindows ? replaceAll(path, "\\", "/") : std::string(path);
}

std::string pathKey(std::string_view path) {
  return kWindows ? lowered(slashedPath(path)) : std::string(path);
}

std::optional<std::string_view> pathWithin(std::string_view path, std::string_view folder) {
  if (path.size() <= folder.size() + 1 || !contains(kSeparators, path[folder.size()]))
    return std::nullopt;
  const std::string_view start = path.substr(0, folder.size());
  const bool same = start == folder || (kWindows && pathKey(start) == pathKey(folder));
  return same ? std::optional(path.substr(folder.size() + 1)) : std::nullopt;
}

std::optional<std::string_view> pathWithinAny(std::string_view path, const Strings& folders) {
  for (const std::string& folder : folders) {
    if (const std::optional<std::string_view> name = pathWithin(path, folder)) return name;
  }
  return std::nullopt;
}

std::string currentFolder() {
  const std::u8string text = fs::current_path().u8string();
  return slashedPath(std::string(text.begin(), text.end()));
}

std::string absolutePath(std::string_view path) {
  if (kWindows && rootOf(path).size() == 1)  // It is on the current drive.
    return normalPath(joinPath(rootOf(currentFolder()), path.substr(1)));
  return normalPath(isAbsolute(path) ? path : joinPath(currentFolder(), path));
}

// Windows itself takes `..` by the text, and its tools keep a path as it was given.
std::string realPath(const std::string& path) {
  if (kWindows) return absolutePath(path);
  std::error_code failure;
  const fs::path real = fs::weakly_canonical(fs::absolute(path), failure);
  return normalPath(failure ? absolutePath(path) : real.generic_string());
}

std::string RealPaths::of(const std::string& path) {
  const std::string_view name = fileName(path);
  if (kWindows || name.empty() || name == "." || name == "..") return realPath(path);
  const FileStatus status = linkStatusOf(path);
  if (!status.isFile() && !status.isFolder()) return realPath(path);
  return joinPath(ofFolder(parentOf(path)), name);
}

const std::string& RealPaths::ofFolder(std::string_view folder) {
  const std::string path(folder);
  const auto known = folders_.find(path);
  return known != folders_.end() ? known->second : folders_.emplace(path, of(path)).first->second;
}

std::string shownPath(std::string_view path) {
  const std::string relative = relativePath(absolutePath(path), currentFolder());
  return relative.starts_with("..") ? std::string(path) : relative;
}

}  // namespace kflags
