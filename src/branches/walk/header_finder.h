// Finds and reads headers, where the folders to search may depend on the switches. A HeaderSearch
// has one list of folders, and does not tell where an #include_next goes on.
#pragma once

#include "kflags/branches/branch_map.h"
#include "walk/directive_file.h"

namespace kflags {

struct SearchFolder {
  std::string path;  // As the compiler has it, so relative to the manifest unless absolute.
  bool isSystem = false;
  bool isOnlyForQuotes = false;
  Formula when = always();

  bool operator==(const SearchFolder&) const = default;
};

struct WalkedFile {
  std::string path;                   // Absolute, with links resolved.
  std::optional<size_t> own;          // Its index among the map's files, unless it is a library's.
  const DirectiveFile& directives();  // Reads the file at the first call.

  std::unique_ptr<const DirectiveFile> loaded = {};
};

// A file, and how it was found. Its own includes depend on both.
struct FoundFile {
  WalkedFile* file;
  std::string folder;  // For a link, that of the link.
  size_t nextFolder;   // Where #include_next goes on.
  bool isSystem;
};

class HeaderFinder {
 public:
  // Adds the project's own files to the map as it meets them.
  HeaderFinder(const Project& project, BranchMap& map);

  // Equal lists get the same number.
  size_t addSearch(const std::vector<SearchFolder>& folders);

  const FoundFile& source(const std::string& path);

  // `name` has its delimiters. The file is null where there is none.
  const Cases<const FoundFile*>& find(size_t search, const std::string& name,
                                      const FoundFile& includer, bool isNext);

  // Whether a header that was not found seems to be the project's own, and not a library's.
  bool seemsOwn(const std::string& name, const FoundFile& includer);

 private:
  const FoundFile* locate(const std::string& path, size_t nextFolder, bool isSystem, bool isNear);

  const Project& project_;
  BranchMap& map_;
  const std::string realFolder_;
  const std::string realOutput_;
  std::vector<std::vector<SearchFolder>> searches_;
  std::unordered_map<std::string, WalkedFile> files_;  // By their real paths.
  std::unordered_map<std::string, FoundFile> found_;
  std::unordered_map<std::string, Cases<const FoundFile*>> answers_;
  std::optional<std::set<std::string>> ownNames_;
};

}  // namespace kflags
