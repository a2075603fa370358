#include "user_headers.h"

#include <utility>

#include "kflags/support/glob.h"

namespace kflags {
namespace {

// Those of -I and its like, as the compiler proper gets them.
Strings userFolders(const CompileCommand& command) {
  const std::vector<Argument> arguments =
      parseCommand(Tool::kPreprocessor, command.facts.properWords).arguments;
  Strings folders = valuesOf(arguments, Role::kIncludeFolder);
  const std::string variable = environmentVariable("CPATH").value_or("");
  for (const std::string_view folder : split(variable, kPathListSeparator)) {
    if (!folder.empty()) folders.emplace_back(folder);
  }
  for (std::string& folder : folders) folder = tidyPattern(folder);
  for (const std::string& folder : valuesOf(arguments, Role::kSystemFolder))
    std::erase(folders, tidyPattern(folder));
  return folders;
}

bool liesIn(std::string_view file, const std::string& folder) {
  return folder == "." ? !isAbsolute(file) : pathWithin(file, folder).has_value();
}

}  // namespace

std::unordered_set<std::string> userHeaders(const Strings& files, const CompileSetup& setup) {
  const Strings named = userFolders(setup.command);
  Strings system = setup.searchFolders;
  std::erase_if(system, [&](const std::string& folder) { return contains(named, folder); });

  // The nearest folder decides, unless an #include names a file of a system folder from further up.
  Strings kept;
  Strings others;
  Strings reachable = named;
  for (const std::string& file : files) {
    const std::string path =
        has(file, "./") || has(file, "//") || kWindows ? tidyPattern(file) : file;
    const auto nearest = [&](const Strings& folders) {
      size_t longest = 0;
      for (const std::string& folder : folders)
        longest = std::max(longest, liesIn(path, folder) ? folder.size() : 0);
      return longest;
    };
    const bool isUsers = kept.empty() || nearest(system) <= nearest(named);
    (isUsers ? kept : others).push_back(file);
    if (isUsers) addOnce(reachable, std::string(parentOf(path)));
  }
  std::erase_if(others, [&](const std::string& file) {
    return std::ranges::none_of(reachable,
                                [&](const std::string& folder) { return liesIn(file, folder); });
  });

  const auto keepNamed = [&](const std::string& name, std::string_view beside) {
    std::erase_if(others, [&](const std::string& file) {
      const auto leadsThere = [&](std::string_view folder) {
        return tidyPattern(joinPath(folder, name)) == tidyPattern(file);
      };
      const bool isNamed = fileName(file) == fileName(name) &&
                           (leadsThere(beside) || std::ranges::any_of(named, leadsThere));
      if (isNamed) kept.push_back(file);
      return isNamed;
    });
  };
  for (const std::string& header : setup.command.forcedHeaders()) keepNamed(header, ".");
  for (size_t i = 0; i < kept.size() && !others.empty(); ++i) {
    const std::string includer = kept[i];
    const FileScan scan = scanText(tryReadFile(includer).value_or(""), Owner::kToolchain);
    for (const std::string& name : scan.includedHeaders) keepNamed(name, parentOf(includer));
    if (scan.includesComputedHeader) extend(kept, std::exchange(others, {}));
  }
  return {kept.begin(), kept.end()};
}

}  // namespace kflags
