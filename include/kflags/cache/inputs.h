// What one run of a tool read and looked for, in a form that holds in any checkout: each path is
// portable, in the sense of Placeholders.
#pragma once

#include "kflags/cache/placeholders.h"
#include "kflags/scan/header_search.h"

namespace kflags {

struct InputFile {
  enum class Kind : uint8_t {
    kProject,    // A source or header of the project. The tiers judge its edits.
    kSkipped,    // A project header that `#pragma once` may have skipped as a copy.
    kInstalled,  // A header of the compiler, the toolkit or the system.
    kData,       // Any other file. It is not scanned.
  };

  std::string path;
  Kind kind = Kind::kData;
  Digest content = {};

  [[nodiscard]] bool isProjectFile() const { return kind <= Kind::kSkipped; }
  static auto fields(auto& self) { return std::tie(self.path, self.kind, self.content); }
};

// A name that the tool may have looked for. A new match could hide the file that it found.
struct FileLookup {
  HeaderQuery query;
  bool triesEveryIncluder = false;  // The folders of all input files are searched too.
  Strings matches = {};

  static auto fields(auto& self) {
    return std::tie(self.query, self.triesEveryIncluder, self.matches);
  }
};

struct Inputs {
  std::vector<InputFile> files;  // For a compile, the source comes first.
  SearchPath searchPath;
  std::vector<FileLookup> lookups;  // Sorted by query.
  Digest matchDetails;  // Hash of where links on the way lead, and of which matches are folders.

  // GCC calls a system header by its real path if that is shorter, also in objects and messages.
  std::string realFolder;  // The working folder, if GCC put a real path for a relative one.
  Strings longPaths;  // The relative paths that GCC would replace in a folder with a shorter name.

  Digest dependencyList;        // Hash of the dependency file, if that is replayed.
  std::string readByInstalled;  // A project header that an installed one includes, if any does.
  bool needsText = false;       // Only the preprocessed text can tell whether the unit is the same.

  static auto fields(auto& self) {
    return std::tie(self.files, self.searchPath, self.lookups, self.matchDetails, self.realFolder,
                    self.longPaths, self.dependencyList, self.readByInstalled, self.needsText);
  }
};

}  // namespace kflags
