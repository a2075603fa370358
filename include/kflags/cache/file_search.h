// Which files a tool would find, if it looked for some names in some folders. Safe on any thread.
#pragma once

#include <set>

#include "kflags/cache/file_table.h"

namespace kflags {

class FileSearch {
 public:
  explicit FileSearch(FileTable& files) : files_(files) {}

  // Covers which names each folder has, and where the links on the way lead, as GCC reports a
  // system header by its real path. All zero after a fault. `found` may be null, or gets the files.
  // Where `generated` is among the folders, its own place does not count.
  Digest search(const Strings& folders, const Strings& names, const std::string& generated,
                Strings* found);

  // For a process that has one unit: takes the answers of an earlier process for each folder that
  // has not changed since, and stores those that were lacking.
  void useStore(const Strings& folders, const Strings& names, Store& store);

 private:
  // What a search for some names has found in one folder.
  struct KeptFolder {
    std::vector<WatchedFile> listed;  // Empty if listings alone do not decide.
    Strings paths;                    // For each name.

    static auto fields(auto& self) { return std::tie(self.listed, self.paths); }
  };
  struct Match {
    std::string path;         // Empty if there is no such file.
    std::string target = {};  // If a link leads to it.
    bool isKnown = true;
  };
  struct Folder {
    std::optional<std::string> target;
    std::vector<uint32_t> matches;  // By the number of the name: a place in `matches_`, or 0.
    std::set<std::string> listed;   // The folders whose listings gave those.
    bool goesByListings = true;
  };

  std::vector<uint32_t> numbersOf(const Strings& names);
  uint32_t placeOf(Match match);
  uint32_t placeIn(Folder& folder, const std::string& path, const std::string& name,
                   uint32_t number);
  Match locate(std::string folder, std::string_view name, Folder& start);
  std::optional<KeptFolder> toKeep(const std::string& path, const Strings& names);
  Match inspect(const std::string& path);
  [[nodiscard]] std::string targetOf(const std::string& path) const;

  FileTable& files_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::optional<std::vector<FolderEntry>>> listings_;
  std::vector<Digest> usedKeys_;
  std::unordered_map<std::string, uint32_t> nameNumbers_;
  std::unordered_map<std::string, Folder> folders_;
  std::vector<Match> matches_ = std::vector<Match>(2);  // The second is every absent file's.
};

}  // namespace kflags
