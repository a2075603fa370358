// A Makefile may write objects among the headers while a compiler reads those. Such a folder passes
// for the same one only if it was pinned before, so launchers tell each other which folders to pin.
#pragma once

#include "kflags/cache/compile_setup.h"

namespace kflags {

class HeaderFolders {
 public:
  HeaderFolders(Store& store, FileTable& files);  // Pins those that are known.

  // Adds the folders of the project's files in a dependency file.
  void add(std::string_view dependencies, const CompileSetup& setup) const;

 private:
  Store& store_;
  LocalKey<Strings> key_;
};

}  // namespace kflags
