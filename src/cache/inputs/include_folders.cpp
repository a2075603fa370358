#include "kflags/cache/include_folders.h"

#include "kflags/support/glob.h"

namespace kflags {
namespace {

bool holdsToolkitHeaders(const std::string& folder) {
  const std::string_view top = fileName(folder) == "cccl" ? parentOf(folder) : folder;
  return isAbsolute(top) && (statusOf(joinPath(top, "crt/host_config.h")).isFile() ||
                             statusOf(joinPath(top, "hip/hip_version.h")).isFile());
}

Strings tidied(Strings folders) {
  for (std::string& folder : folders) folder = tidyPattern(folder);
  return folders;
}

// The folders that an option or a variable names, as opposed to the compiler's own.
std::unordered_set<std::string> namedFolders(const CompileCommand& command) {
  Strings named = valuesOf(command.allArguments(), Role::kIncludeFolder);
  // GCC and clang ignore a -I of one of their own folders.
  const IncludePath& order = command.facts.searchOrder;
  std::erase_if(named, [&](const std::string& folder) {
    return folder.starts_with("/usr/") && contains(order.angled, folder) &&
           !contains(order.user, folder);
  });
  extend(named, valuesOf(command.parsed.arguments, Role::kSystemFolder));
  for (const std::string& variable : command.environment) {
    for (const std::string_view path :
         split(std::string_view(variable).substr(variable.find('=') + 1), kPathListSeparator))
      named.emplace_back(path);
  }
  named = tidied(std::move(named));
  return {named.begin(), named.end()};
}

}  // namespace

IncludeFolders::IncludeFolders(const CompileCommand& command) {
  const IncludePath path = command.includePath();
  searchPath_ = {tidied(path.quoted), tidied(path.angled), tidied(path.unordered)};
  for (const std::string& folder : tidied(path.user)) users_.insert(folder);

  const std::unordered_set<std::string> named = namedFolders(command);
  for (const std::string& folder : searchPath_.all()) {
    // GCC reports a system header by its real path where that is shorter.
    const std::string real = isAbsolute(folder) ? realPath(folder) : folder;
    const bool isToolkits = command.toolkit != nullptr
                                ? contains(command.toolkit->includeFolders, real)
                                : named.contains(folder) && holdsToolkitHeaders(real);
    const bool isInstalled = isAbsolute(folder) && (isToolkits || !named.contains(folder));
    for (const std::string& spelling : {folder, real}) {
      all_.push_back(spelling);
      owners_.emplace(pathKey(spelling), isInstalled ? Owner::kInstalled : Owner::kProject);
    }
  }
  sortUnique(all_);
}

Owner IncludeFolders::ownerOf(const std::string& file) const {
  if (!isAbsolute(file)) return Owner::kProject;
  for (std::string_view path = file; path != parentOf(path); path = parentOf(path)) {
    const auto owner = owners_.find(pathKey(parentOf(path)));
    if (owner != owners_.end()) return owner->second;
  }
  return Owner::kProject;
}

}  // namespace kflags
