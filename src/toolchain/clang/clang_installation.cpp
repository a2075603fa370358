// Where clang's driver looks for the parts of a compiler, and what its configuration files say.
#include "compiler_answers.h"
#include "installation.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

// The folders under which clang takes the newest GCC.
Strings gccPrefixes(std::string_view output, const Command& command) {
  Strings prefixes = {"/usr"};
  for (const std::string& folder : linesAfter(output, "InstalledDir: "))
    addOnce(prefixes, std::string(parentOf(folder)));
  for (const Argument& one :
       parseCommand(Tool::kGcc, command.args, {filesIn(command.folder)}).arguments) {
    if (one.name == "--gcc-toolchain") prefixes.push_back(one.value);
    if (one.name == "--sysroot") extend(prefixes, {one.value, one.value + "/usr"});
  }
  return prefixes;
}

}  // namespace

Strings clangSearchedPaths(std::string_view output, const Command& command) {
  Strings paths = {"/opt/rh"};
  for (const std::string& prefix : gccPrefixes(output, command)) {
    paths.push_back(prefix + "/include/c++");
    for (const char* name : {"/lib/gcc", "/lib64/gcc", "/lib/gcc-cross"}) {
      const std::string targets = prefix + name;
      paths.push_back(targets);
      for (const FolderEntry& target : listFolder(joinPath(command.folder, targets)))
        paths.push_back(joinPath(targets, target.name));
    }
  }
  for (const std::string& gcc : linesAfter(output, "Found candidate GCC installation: "))
    extend(paths, {gcc, std::string(parentOf(gcc)), gcc + "/../../../../include/c++"});
  for (const char* label : {"InstalledDir: ", "System configuration file directory: ",
                            "User configuration file directory: "})
    extend(paths, linesAfter(output, label));
  // Of the variable's folders, which it searches for an assembler.
  extend(paths, foldersInVariable("COMPILER_PATH"));
  sortUnique(paths);
  return paths;
}

void readClangConfiguration(const std::string& path, CompilerFacts& facts, int depth) {
  constexpr int kDeepestInclude = 16;
  addOnce(facts.programs, path);
  facts.readsConfiguration = true;
  const std::optional<std::string> text = tryReadFile(path);
  if (!text || depth == kDeepestInclude) {
    facts.driverWords.push_back("@" + path);  // An unread file, so nothing is reused.
    return;
  }
  const std::string folder(parentOf(path));
  const std::string whole = replaceAll(replaceAll(*text, "\\\r\n", ""), "\\\n", "");
  for (const std::string_view line : split(withoutByteOrderMark(whole), '\n')) {
    if (trim(line).starts_with('#')) continue;
    for (const std::string& written : splitGnuResponseFile(line)) {
      const std::string word = replaceAll(written, "<CFGDIR>", folder);
      if (word.starts_with('@')) {
        readClangConfiguration(joinPath(folder, word.substr(1)), facts, depth + 1);
      } else if (word.starts_with("--config=")) {
        // clang searches several folders for a bare name.
        const std::string name = word.substr(word.find('=') + 1);
        readClangConfiguration(joinPath(folder, name), facts,
                               has(name, "/") ? depth + 1 : kDeepestInclude);
      } else {
        // A dollar sign only moves an option to the end of the command.
        facts.driverWords.push_back(word.substr(word.starts_with('$') ? 1 : 0));
      }
    }
  }
}

}  // namespace kflags
