// Finds the files that an #include may mean, in the order in which a compiler looks for them.
#pragma once

#include <list>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <unordered_set>

#include "kflags/support/files.h"

namespace kflags {

struct SearchPath {
  Strings quoted = {};     // Searched only for "name", after the includer's folder.
  Strings angled = {};     // Searched next, for both forms.
  Strings unordered = {};  // Folders whose place in the order is not known. All are searched.

  [[nodiscard]] Strings all() const;
  static auto fields(auto& self) { return std::tie(self.quoted, self.angled, self.unordered); }
};

struct HeaderQuery {
  enum class Extent : uint8_t { kFirstMatch, kEveryMatch };

  std::string name;
  std::string includerFolder = {};  // Empty for <name>.
  Extent extent = Extent::kFirstMatch;

  // NOLINTNEXTLINE(modernize-use-nullptr): clang-tidy 14 misreads the comparison with 0 in this.
  auto operator<=>(const HeaderQuery&) const = default;
  static auto fields(auto& self) { return std::tie(self.name, self.includerFolder, self.extent); }
};

struct HeaderMatch {
  std::string path;
  std::string searchFolder = {};  // Empty for an absolute name, or a file beside the includer.
  bool isLink = false;
  bool isFolder = false;
};

// Lists each folder once, so a search costs no system call for a name that a folder lacks. Relative
// paths start at the search's own folder. Safe on any thread.
class HeaderSearch {
 public:
  struct Listing {
    std::string folder;
    FileStatus status;
    std::optional<std::vector<FolderEntry>> entries;  // Nothing if they cannot be listed.

    [[nodiscard]] const FolderEntry* find(std::string_view name) const;  // Null if there is none.
  };

  // All that some searches looked at. Their answers hold for as long as this stays the same.
  struct Trail {
    std::unordered_set<const Listing*> listings = {};
    // Links, and files in folders that cannot be listed.
    std::unordered_set<std::string> paths = {};
    Strings brokenLinks = {};  // A compiler passes over some of these, and fails on others.
    bool hasFault = false;     // The system could not tell whether a file exists.
    // The indices of folders whose listings are in the trail already.
    std::unordered_set<std::shared_ptr<const void>> mergedIndices = {};
    bool mustBeComplete = true;
  };

  using StatusReader = std::function<FileStatus(const std::string& path)>;

  explicit HeaderSearch(std::string folder, StatusReader readStatus = {});

  // Several matches come only from unordered folders or from kEveryMatch. A match is a file, except
  // that kEveryMatch also finds folders.
  std::vector<HeaderMatch> find(const SearchPath& path, const HeaderQuery& query, Trail& trail);
  std::vector<HeaderMatch> find(const SearchPath& path, const HeaderQuery& query);

  const Listing& list(const std::string& folder);  // A missing folder has no entries.

  // Drops the listings. No search may be running, and no trail may be used afterwards.
  void forget() {
    indices_.clear();
    listings_.clear();
  }

 private:
  // Tells which of many folders have an entry. A unit with a computed #include asks each of its
  // hundreds of folders for each of thousands of names.
  struct FolderIndex {
    Strings folders;
    size_t stepsUp;  // The entries are those of the folder this far above each of `folders`.
    Trail trail = {};
    std::unordered_map<std::string_view, std::vector<size_t>> byEntry = {};
    bool isComplete = true;  // Every folder could be listed.
  };

  std::shared_ptr<const FolderIndex> indexOf(const Strings& folders, size_t stepsUp);
  std::vector<size_t> candidatesAmong(const Strings& folders, const std::string& name,
                                      Trail& trail);
  std::string parentFolder(const std::string& folder, Trail& trail);
  std::optional<HeaderMatch> locate(std::string folder, const HeaderQuery& query, Trail& trail);

  std::string folder_;
  StatusReader readStatus_;
  std::mutex mutex_;
  std::unordered_map<std::string, Listing> listings_;
  std::mutex indexMutex_;
  std::list<std::shared_ptr<const FolderIndex>> indices_;  // The latest first.
};

}  // namespace kflags
