// A manifest on disk, and the folders that kflags writes for it.
#pragma once

#include "kflags/emit/files.h"
#include "kflags/support/console.h"
#include "kflags/support/files.h"

namespace kflags {

struct Project {
  std::shared_ptr<const Manifest> manifest;
  std::string folder;  // The real path of the manifest's folder. All three paths are absolute.
  std::string outputRoot;
  std::string cacheFolder;
  // Set where the folder is a git revision that could not be checked out in full. A build can be
  // planned, but whatever would read the sources throws this error.
  std::optional<Diagnostic> lacksSources;

  [[nodiscard]] Variant resolve(const Selection& selection) const;
  [[nodiscard]] std::string variantFolder(const Variant& variant) const;
  [[nodiscard]] std::string generatedFolder(const Variant& variant) const;

  // Paths come out relative to the given folder, or absolute if it is empty.
  [[nodiscard]] Site site(std::string relativeTo = {}) const;

  // Keeps other kflags processes out of a variant's folder.
  [[nodiscard]] std::unique_ptr<FileLock> lock(const Variant& variant, Console& console) const;
};

// The path of `named`, which may be a folder; if that is empty, of the nearest flags.json upward.
std::optional<std::string> findManifest(const std::string& named);
std::string requireManifest(const std::string& named);  // Throws if there is none.

// KFLAGS_CACHE_DIR, or else `.cache` in the output folder.
std::string cacheFolder(const std::string& outputRoot);

// KFLAGS_CACHE_DIR, or else `kflags` in the user's folder for caches. Empty if there is none.
std::string userCacheFolder();

// Throws if there is no manifest, or a bad one. An empty `outputRoot` means kflags-out beside it.
Project loadProject(const std::string& named, const std::string& outputRoot = {});

}  // namespace kflags
