// Windows reports changes only through an open handle, which would keep other programs from
// renaming the folders above it. So no folder is watched.
#include "kflags/support/folder_watch.h"

namespace kflags {

struct FolderWatch::State {};

FolderWatch::FolderWatch() = default;
FolderWatch::~FolderWatch() = default;

void FolderWatch::add(const std::string& /*folder*/) {}

const FolderWatch::Names* FolderWatch::changedEntries(const std::string& /*folder*/) {
  return nullptr;
}

}  // namespace kflags
