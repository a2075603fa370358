// The commands in a copy of one of CMake's build folders still name the original.
#pragma once

#include "kflags/toolchain/command_parser.h"

namespace kflags {

// An entry of the folder's CMakeCache.txt; empty if there is none.
std::string cmakeCacheValue(const std::string& folder, std::string_view name);

class BuildFolder {
 public:
  explicit BuildFolder(std::string folder);

  // What its commands call it.
  [[nodiscard]] const std::string& recorded() const { return recorded_; }

  // Where the file is now that a command names by this absolute path.
  [[nodiscard]] std::string placeOf(const std::string& path) const;

  // Reads the files of a command that ran in `folder`.
  [[nodiscard]] FileReader readerFrom(const std::string& folder) const;

 private:
  std::string present_;
  std::string recorded_;
};

}  // namespace kflags
