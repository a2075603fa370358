// Where a compile's project lies, and how its options let that place show in an object.
//
// The folders are guessed from what lies in them. A bad guess costs only hits in other checkouts:
// every reuse is still proved by the files and by a CheckoutProof.
#pragma once

#include "kflags/cache/include_folders.h"
#include "kflags/cache/placeholders.h"
#include "kflags/toolchain/path_options.h"

namespace kflags {

struct Checkout {
  // `source` is a path from the command's folder. It may be empty if the sources are in that
  // folder.
  Checkout(const CompileCommand& command, const IncludeFolders& includeFolders,
           const std::string& source);

  [[nodiscard]] Digest id() const { return digestOf(folders, workingFolder); }

  // An output's path from the top of the build folder or the project; absolute if neither is known.
  [[nodiscard]] std::string nameOf(const std::string& output) const;

  // For the root of the sources and that of the build. Empty if an option may put a path into the
  // object where no search finds it.
  Placeholders folders;
  std::string workingFolder;  // As a compiler calls it, which is by $PWD if that leads there.
  std::vector<PrefixMap> prefixMaps;
  // An option gives debug information another name for the working folder, or a prefix map does.
  bool namesWorkingFolder = false;
  bool mapsWorkingFolder = false;
  bool needsSamePaths =
      false;  // The object may depend on how each file is spelt, whatever the maps.

 private:
  std::string outputRoot_;
};

}  // namespace kflags
