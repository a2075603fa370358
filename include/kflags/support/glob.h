// File patterns: `*` and `?` within a name, and `**` for any number of folders.
// A wildcard never matches a name that starts with a dot.
#pragma once

#include <map>
#include <span>

#include "kflags/support/files.h"

namespace kflags {

// Forward slashes, with no "." or empty parts. ".." stays, since a link may come before it.
std::string tidyPattern(std::string_view pattern);

inline bool hasWildcard(std::string_view pattern) { return has(pattern, "*") || has(pattern, "?"); }

// Both arguments are tidy.
bool globMatches(std::string_view pattern, std::string_view path);

// Lists each folder once, however many patterns look into it.
class Globber {
 public:
  // A relative pattern starts at `base`. No wildcard looks into the folder `skipped`.
  Globber(std::string base, std::string skipped)
      : base_(std::move(base)), skipped_(std::move(skipped)) {}

  // The files that match, sorted and spelt as the pattern spells them. `**` follows no link.
  // Throws after a fault of the system, which would otherwise leave files out.
  Strings expand(std::string_view pattern);

  // Looks no further than the first file that matches.
  bool matchesAny(std::string_view pattern) { return !find(pattern, 1).empty(); }

 private:
  struct Matches {
    size_t wanted;
    Strings files;
  };

  Strings find(std::string_view pattern, size_t wanted);
  void walk(const std::string& path, std::span<const std::string_view> parts, Matches& found);

  std::string base_;
  std::string skipped_;
  std::map<std::string, std::vector<FolderEntry>> listings_;
};

}  // namespace kflags
