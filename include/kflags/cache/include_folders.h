// The folders in which a compiler looks for headers, and whose headers each holds.
#pragma once

#include "kflags/scan/file_scan.h"
#include "kflags/scan/header_search.h"
#include "kflags/toolchain/compile_command.h"

namespace kflags {

class IncludeFolders {
 public:
  explicit IncludeFolders(const CompileCommand& command);

  [[nodiscard]] const SearchPath& searchPath() const { return searchPath_; }

  // Sorted. Each is there as the command spells it and, if that is absolute, by its real path.
  [[nodiscard]] const Strings& all() const { return all_; }

  // By the nearest search folder above the file. A folder that the user named is the project's,
  // unless it holds a GPU toolkit.
  [[nodiscard]] Owner ownerOf(const std::string& file) const;

  // Whether a header that is found through this folder is surely no system header.
  [[nodiscard]] bool isUsers(const std::string& folder) const { return users_.contains(folder); }

 private:
  SearchPath searchPath_;
  Strings all_;
  std::unordered_map<std::string, Owner> owners_;  // By pathKey.
  std::unordered_set<std::string> users_;
};

}  // namespace kflags
