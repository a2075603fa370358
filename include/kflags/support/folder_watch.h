// Tells which entries of a folder have come or gone, where its timestamps say only that some have.
// Not safe on several threads at once.
#pragma once

#include <memory>
#include <string>
#include <unordered_set>

namespace kflags {

// Never throws. It sees only what this machine does to a folder, and nothing on Windows.
class FolderWatch {
 public:
  using Names = std::unordered_set<std::string>;  // In lower case, as a folder may ignore case.

  FolderWatch();
  FolderWatch(const FolderWatch&) = delete;
  FolderWatch& operator=(const FolderWatch&) = delete;
  ~FolderWatch();

  void add(const std::string& folder);

  // The entries that were made, removed or renamed since the folder was added, by any of its paths.
  // Null if they are not known, or if the folder itself has moved. Valid until the next call.
  const Names* changedEntries(const std::string& folder);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace kflags
