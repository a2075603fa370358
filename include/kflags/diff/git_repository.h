// Reads a git repository through the git program, and never writes to it.
#pragma once

#include <map>

#include "kflags/support/process.h"

namespace kflags {

struct GitRepository {
  // The repository whose working tree has `folder`. Throws if there is none.
  static GitRepository around(const std::string& folder);

  // The repository that is checked out at just this folder, as an initialised submodule is.
  static std::optional<GitRepository> at(const std::string& folder);

  [[nodiscard]] ProcessResult attempt(const Strings& args) const;

  // These throw if git fails. The second is for output that has a NUL after each record.
  std::string run(const Strings& args) const;
  [[nodiscard]] Strings records(const Strings& args) const;

  // The commit that the index has for each submodule, by its path.
  [[nodiscard]] std::map<std::string, std::string> submoduleCommits() const;

  // The name that the working tree's .gitmodules has for each submodule, by its path.
  [[nodiscard]] std::map<std::string, std::string> submoduleNames() const;

  std::string gitFolder;  // These paths are absolute.
  std::string workTree;
  std::string index;
  bool mayFetch = false;  // Whether a partial clone may get the objects that it lacks.
};

}  // namespace kflags
