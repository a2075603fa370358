#include "kflags/project/project.h"

#include "kflags/project/manifest_file.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

constexpr std::string_view kManifestName = "flags.json";

}  // namespace

Variant Project::resolve(const Selection& selection) const {
  return kflags::resolve(manifest, selection, environmentVariable);
}

std::string Project::variantFolder(const Variant& variant) const {
  return joinPath(outputRoot, variant.name);
}

std::string Project::generatedFolder(const Variant& variant) const {
  return joinPath(variantFolder(variant), "gen");
}

Site Project::site(std::string relativeTo) const {
  return {environmentVariable, folder, std::move(relativeTo)};
}

std::unique_ptr<FileLock> Project::lock(const Variant& variant, Console& console) const {
  const std::string path = variantFolder(variant);
  return std::make_unique<FileLock>(joinPath(path, ".lock"), [&] {
    console.print(strf("kflags: waiting for another kflags that uses {}", shownPath(path)));
  });
}

std::optional<std::string> findManifest(const std::string& named) {
  if (const std::string path = slashedPath(named); !path.empty())
    return statusOf(path).isFolder() ? joinPath(path, kManifestName) : path;
  std::string upward;
  for (std::string folder = currentFolder();; folder = std::string(parentOf(folder))) {
    if (statusOf(joinPath(folder, kManifestName)).exists()) return upward += kManifestName;
    if (folder == parentOf(folder)) return std::nullopt;
    upward += "../";
  }
}

std::string requireManifest(const std::string& named) {
  const std::optional<std::string> path = findManifest(named);
  if (!path) {
    throw Error(strf("there is no {} in this folder or above it", kManifestName),
                "name a manifest with -m, or write one with `kflags init`");
  }
  return *path;
}

std::string cacheFolder(const std::string& outputRoot) {
  const std::string named = environmentVariable("KFLAGS_CACHE_DIR").value_or("");
  return named.empty() ? joinPath(outputRoot, ".cache") : absolutePath(named);
}

std::string userCacheFolder() {
  for (const auto& [variable, within] : {std::pair{"KFLAGS_CACHE_DIR", "."},
                                         {kWindows ? "LOCALAPPDATA" : "XDG_CACHE_HOME", "kflags"},
                                         {"HOME", ".cache/kflags"}}) {
    const std::string folder = environmentVariable(variable).value_or("");
    if (!folder.empty()) return joinPath(absolutePath(folder), within);
  }
  return {};
}

Project loadProject(const std::string& named, const std::string& outputRoot) {
  const std::string path = requireManifest(named);
  Project project;
  project.manifest = loadManifest(path, path);
  project.folder = realPath(std::string(parentOf(path)));
  project.outputRoot =
      outputRoot.empty() ? joinPath(project.folder, "kflags-out") : realPath(outputRoot);
  project.cacheFolder = cacheFolder(project.outputRoot);
  return project;
}

}  // namespace kflags
