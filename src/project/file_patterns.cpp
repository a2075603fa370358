#include "kflags/project/file_patterns.h"

namespace kflags {

PatternTest FilePatterns::matching(Strings files) {
  return [this, files = std::move(files)](const Word& pattern) {
    return std::ranges::any_of(
        files, [&](const std::string& file) { return matches(pattern.text, file); });
  };
}

std::string FilePatterns::locationOf(const std::string& path) {
  return joinPath(realPaths_.ofFolder(joinPath(folder_, parentOf(path))), fileName(path));
}

std::string FilePatterns::resolved(const std::string& pattern) {
  const Pattern& parts = parsed(pattern);
  return joinPath(parts.folder, parts.rest);
}

bool FilePatterns::matches(const std::string& pattern, const std::string& path) {
  const Pattern& parts = parsed(pattern);
  std::string_view start = parts.folder;
  if (start.ends_with('/')) start.remove_suffix(1);  // pathWithin takes a root without its slash.
  for (const std::string& folder : spellingsOf(joinPath(folder_, parentOf(path)))) {
    const std::string whole = joinPath(folder, fileName(path));
    const std::optional<std::string_view> rest = pathWithin(whole, start);
    if (rest && globMatches(parts.rest, *rest)) return true;
  }
  return !parts.matchedLocations.empty() && parts.matchedLocations.contains(locationOf(path));
}

const FilePatterns::Pattern& FilePatterns::parsed(const std::string& pattern) {
  if (const auto known = patterns_.find(pattern); known != patterns_.end()) return known->second;
  const size_t slash = pattern.rfind('/', pattern.find_first_of("*?"));
  const size_t split = slash == std::string::npos ? 0 : slash + 1;
  Pattern parts{realPaths_.ofFolder(joinPath(folder_, parentOf(pattern.substr(0, split)))),
                pattern.substr(split),
                {}};
  // A folder wildcard other than `**` may lead through a link, so note where each match lies.
  if (const std::string_view folders = parentOf(parts.rest); folders != "." && folders != "**") {
    for (const std::string& file : globber_.expand(pattern))
      parts.matchedLocations.insert(locationOf(file));
  }
  return patterns_.emplace(pattern, std::move(parts)).first->second;
}

// The folder's real path, and each path in which only the folders down to some depth are resolved.
// With a link `src/ext`, only one of those shows that `src/ext/a.c` matches `src/**/*.c`.
const Strings& FilePatterns::spellingsOf(const std::string& folder) {
  if (const auto known = spellings_.find(folder); known != spellings_.end()) return known->second;
  Strings spellings = {realPaths_.ofFolder(folder)};
  const std::string parent(parentOf(folder));
  if (const std::string_view name = fileName(folder); parent != folder && name != "..") {
    for (const std::string& above : spellingsOf(parent)) addOnce(spellings, joinPath(above, name));
  }
  return spellings_.emplace(folder, std::move(spellings)).first->second;
}

}  // namespace kflags
