#include "kflags/support/glob.h"

#include "failure.h"

namespace kflags {
namespace {

using Parts = std::span<const std::string_view>;

bool nameMatches(std::string_view pattern, std::string_view name) {
  if (name.starts_with('.') && !pattern.starts_with('.')) return false;
  size_t p = 0;
  size_t afterStar = 0;  // 0 until there is a star to go back to.
  for (size_t n = 0, retry = 0; n < name.size();) {
    if (p < pattern.size() && pattern[p] == '*') {
      afterStar = ++p;
      retry = n;
    } else if (p < pattern.size() && pattern[p] == '?') {
      ++p;
      // A character may have further bytes, which UTF-8 starts with the bits 10.
      for (++n; n < name.size() && (name[n] & 0xC0) == 0x80;) ++n;
    } else if (p < pattern.size() && pattern[p] == name[n]) {
      ++p;
      ++n;
    } else if (afterStar > 0) {
      p = afterStar;
      n = ++retry;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', p) == std::string_view::npos;
}

std::vector<std::string_view> partsOf(std::string_view pattern) {
  std::vector<std::string_view> parts = split(pattern, '/');
  if (parts.back() == "**") parts.emplace_back("*");
  return parts;
}

bool partsMatch(Parts pattern, Parts path) {
  if (pattern.empty() || path.empty()) return pattern.empty() && path.empty();
  if (pattern[0] != "**") {
    return nameMatches(pattern[0], path[0]) && partsMatch(pattern.subspan(1), path.subspan(1));
  }
  return partsMatch(pattern.subspan(1), path) ||
         (!path[0].starts_with('.') && partsMatch(pattern, path.subspan(1)));
}

}  // namespace

std::string tidyPattern(std::string_view pattern) {
  const std::string slashed = replaceAll(pattern, "\\", "/");
  const std::string_view root = rootOf(slashed);
  Strings parts;
  for (const std::string_view part : split(std::string_view(slashed).substr(root.size()), '/')) {
    const bool repeated = part == "**" && !parts.empty() && parts.back() == "**";
    if (!part.empty() && part != "." && !repeated) parts.emplace_back(part);
  }
  return parts.empty() && root.empty() ? "." : strf("{}{}", root, join(parts, "/"));
}

bool globMatches(std::string_view pattern, std::string_view path) {
  return hasWildcard(pattern) ? partsMatch(partsOf(pattern), split(path, '/')) : pattern == path;
}

void Globber::walk(const std::string& path, Parts parts, Matches& found) {
  if (found.files.size() >= found.wanted) return;
  const std::string onDisk = joinPath(base_, path.empty() ? "." : path);
  if (parts.empty()) {
    const FileStatus status = statusOf(onDisk);
    if (!status.isKnown()) throw cannot("look at", onDisk);
    if (status.isFile()) found.files.push_back(path);
  } else if (!hasWildcard(parts[0])) {
    walk(joinPath(path, parts[0]), parts.subspan(1), found);
  } else if (onDisk != skipped_) {
    const bool deep = parts[0] == "**";
    if (deep) walk(path, parts.subspan(1), found);
    const auto [listing, added] = listings_.try_emplace(onDisk);
    if (added) {
      std::optional<std::vector<FolderEntry>> entries = tryListFolder(onDisk);
      if (!entries && !lastErrorMeansAbsent()) throw cannot("list", onDisk);
      if (entries) listing->second = std::move(*entries);
    }
    for (const FolderEntry& entry : listing->second) {
      if ((deep && !entry.isFolder) || !nameMatches(parts[0], entry.name)) continue;
      if (entry.isFile && parts.size() == 1) {
        found.files.push_back(joinPath(path, entry.name));
      } else {
        walk(joinPath(path, entry.name), deep ? parts : parts.subspan(1), found);
      }
    }
  }
}

Strings Globber::find(std::string_view pattern, size_t wanted) {
  Matches found{wanted, {}};
  const std::string_view root = rootOf(pattern);
  walk(std::string(root), partsOf(pattern.substr(root.size())), found);
  return std::move(found.files);
}

Strings Globber::expand(std::string_view pattern) {
  Strings found = find(pattern, SIZE_MAX);
  sortUnique(found);
  return found;
}

}  // namespace kflags
