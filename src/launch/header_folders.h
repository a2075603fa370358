// A Makefile may write objects among the headers while a compiler reads them. A changed folder can
// be told from a replaced one only if FileTable pinned it before the compile, so launchers tell
// each other which folders to pin.
#pragma once

#include "kflags/cache/compile_setup.h"

namespace kflags {

class HeaderFolders {
 public:
  HeaderFolders(Store& store, FileTable& files);  // Pins the folders that are known.

  // Adds the folders of the project's files in a dependency file.
  void add(std::string_view dependencies, const CompileSetup& setup) const;

 private:
  Store& store_;
  LocalKey<Strings> key_;
};

}  // namespace kflags
