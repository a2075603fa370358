#include "kflags/launch/link_folder.h"

#include "kflags/support/compiler_links.h"
#include "kflags/support/diagnostics.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"

namespace kflags {

LinkFolder fillLinkFolder(const std::string& folder) {
  Strings names;
  for (const std::string& searched : foldersOnPath()) {
    for (const FolderEntry& entry : listFolder(searched)) {
      if (isCompilerName(entry.name) && findProgram(entry.name)) names.push_back(entry.name);
    }
  }
  if (names.empty()) throw Error("there is no compiler on PATH");
  sortUnique(names);
  LinkFolder links;
  for (const std::string& name : names)
    (makeCompilerLink(joinPath(folder, name)) ? links.linked : links.kept).push_back(name);
  return links;
}

}  // namespace kflags
