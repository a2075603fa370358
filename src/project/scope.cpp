#include "kflags/project/scope.h"

#include "kflags/support/glob.h"

namespace kflags {
namespace {

// A path from the current folder if there is such a file, and otherwise one from the manifest.
std::string asWritten(const Project& project, const std::string& file) {
  std::string tidy = tidyPattern(file);
  if (statusOf(tidy).exists()) return relativePath(absolutePath(tidy), project.folder);
  if (statusOf(joinPath(project.folder, tidy)).exists()) return tidy;
  throw Error(strf("--file names {}, which does not exist", file));
}

}  // namespace

ScopedOptions::ScopedOptions(const Project& project, const Variant& variant,
                             const ScopeRequest& request)
    : site(project.site(request.relativeTo.empty() ? "" : realPath(request.relativeTo))) {
  const Manifest& manifest = *project.manifest;
  const Target* target =
      request.target.empty() ? nullptr : &manifest.targets[manifest.findTarget(request.target)];
  const Strings files =
      request.file.empty() ? Strings() : Strings{asWritten(project, request.file)};
  options = optionsFor(variant, target, rulesFor(variant, target, files));
  if (target != nullptr) product = target->product();
  if (languageOf(options, request.file) == Language::kC) language = Language::kC;
  for (const std::string& list : request.omit) {
    for (const std::string_view key : split(list, ','))
      options[findOption(trim(key), {}).id].clear();
  }
}

}  // namespace kflags
