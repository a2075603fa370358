#include "header_folders.h"

#include "kflags/scan/depfile.h"

namespace kflags {

HeaderFolders::HeaderFolders(Store& store, FileTable& files)
    : store_(store), key_(LocalKey<Strings>::of("header folders", files.folder())) {
  for (const std::string& folder : store.load(key_).value_or(Strings())) files.pin(folder);
}

// Two launchers may race here. The loser's folders then come with a later one.
void HeaderFolders::add(std::string_view dependencies, const CompileSetup& setup) const {
  constexpr size_t kMostFolders = 1000;
  Strings folders = store_.load(key_).value_or(Strings());
  const size_t known = folders.size();
  for (const std::string& file : parseDepfile(dependencies)) {
    if (setup.folders.ownerOf(file) == Owner::kProject && folders.size() < kMostFolders)
      addOnce(folders, normalPath(parentOf(file)));
  }
  if (folders.size() > known) store_.save(key_, folders);
}

}  // namespace kflags
