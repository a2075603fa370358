// Lists a project's sources and the headers that they reach.
#include "kflags/lint/project_sources.h"

#include "kflags/project/source_files.h"
#include "kflags/support/glob.h"

namespace kflags {
namespace {

// The sources of all targets and rules. Ignores `when`: a source that no configuration builds today
// still belongs to the project.
Strings targetSources(const Project& project) {
  Strings files;
  Globber globber(project.folder, project.outputRoot);
  const auto expand = [&](const std::vector<Word>& patterns) {
    Strings matches;
    for (const Word& pattern : patterns) extend(matches, globber.expand(pattern.text));
    return matches;
  };
  for (const Target& target : project.manifest->targets) {
    Strings own = expand(target.sources);
    for (const Rule& rule : target.rules) extend(own, expand(rule.sources));
    const Strings excluded = expand(target.exclude);
    for (const std::string& file : own) {
      if (!contains(excluded, file)) files.push_back(joinPath(project.folder, file));
    }
  }
  return files;
}

Strings includeFoldersOf(const Project& project) {
  Strings folders;
  forEachOptionEdit(*project.manifest, [&](const OptionEdit& edit) {
    if (edit.option != Option::kIncludeDirs) return;
    for (const OptionItem& item : edit.items) {
      Problems().attempt([&] { addOnce(folders, project.site(project.folder).path(item)); });
    }
  });
  return folders;
}

}  // namespace

ProjectSources::ProjectSources(const Project& project, SourceIndex& index,
                               const CheckRequest& request)
    : includeFolders(includeFoldersOf(project)),
      searchedFolders(request.includeFolders),
      roots(request.sources) {
  if (roots.empty() || request.only.empty() || contains(request.only, "unused-switch"))
    inFolder = sourcesBelow(project);
  if (roots.empty()) {
    roots = project.manifest->targets.empty() ? inFolder : targetSources(project);
    for (const std::string& path : inFolder) {
      if (path.ends_with(".cl")) roots.push_back(path);
    }
  }
  for (const std::string& folder : includeFolders)
    searchedFolders.push_back(joinPath(project.folder, folder));
  reached = index.withHeaders(roots, searchedFolders);
}

}  // namespace kflags
