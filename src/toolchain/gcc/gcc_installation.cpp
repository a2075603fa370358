// Where GCC's driver looks for the parts of a compiler.
#include "compiler_answers.h"
#include "installation.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

Strings foldersAfter(std::string_view output, std::string_view label) {
  Strings folders;
  for (const std::string& list : linesAfter(output, label)) {
    for (const std::string_view folder : split(list, kPathListSeparator))
      addOnce(folders, std::string(folder));
  }
  return folders;
}

}  // namespace

Strings gccSearchedPaths(std::string_view output, const Command& command,
                         const CompilerFacts& facts) {
  // -v lists only the folders that exist.
  const std::string all =
      runProcess({{facts.driver, "-print-search-dirs"}, command.folder, {"LC_ALL=C"}}).output;
  Strings paths = foldersAfter(all, "programs: =");
  for (const std::string& folder : foldersAfter(output, "COMPILER_PATH=")) addOnce(paths, folder);
  for (const std::string& folder : foldersAfter(all, "libraries: ="))
    addOnce(paths, joinPath(folder, "specs"));
  return paths;
}

}  // namespace kflags
