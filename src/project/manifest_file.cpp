#include "kflags/project/manifest_file.h"

#include "kflags/support/glob.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

class DiskIncluder : public Includer {
 public:
  DiskIncluder(const std::string& path, const std::string& name, const UnsavedFiles& unsaved)
      : path_(path), name_(name), unsaved_(unsaved) {}

  Strings find(const Word& pattern) override {
    const std::string text = Site{environmentVariable, "", ""}.text(pattern);
    if (text.empty()) return {};
    const std::string includer = onDisk(pattern.where.document->name());
    const std::string folder(parentOf(includer));
    const bool isPattern = hasWildcard(text);
    Strings paths;
    for (const std::string& file : expand(tidyPattern(text), absolutePath(folder))) {
      const std::string path = joinPath(folder, file);
      // "*.json" means the files beside this one.
      if (!isPattern || identity(path) != identity(includer)) paths.push_back(path);
    }
    if (paths.empty() && !isPattern) {
      throw Error(pattern.where, strf("cannot include {}: there is no such file", text),
                  "a path is relative to the file that names it; a pattern may match nothing");
    }
    return paths;
  }

  [[nodiscard]] std::string identity(const std::string& path) const override {
    return pathKey(realPath(onDisk(path)));
  }

  std::unique_ptr<Document> read(const std::string& path) override {
    const std::string whole = absolutePath(path);
    const std::string near = relativePath(whole, parentOf(absolutePath(path_)));
    return std::make_unique<Document>(path, textOf(path), near.starts_with("../..") ? whole : near);
  }

  [[nodiscard]] std::string textOf(const std::string& path) const {
    for (const auto& [unsavedPath, text] : unsaved_) {
      if (identity(unsavedPath) == identity(path)) return text;
    }
    return readFile(path, kLargestManifest + 1);
  }

 private:
  [[nodiscard]] Strings expand(const std::string& pattern, const std::string& folder) const {
    Strings files = Globber(folder, "").expand(pattern);
    for (const auto& [path, text] : unsaved_) {
      const std::string whole = absolutePath(path);
      const std::string file = isAbsolute(pattern) ? whole : relativePath(whole, folder);
      if (!statusOf(path).exists() && globMatches(normalPath(pattern), file)) files.push_back(file);
    }
    return files;
  }

  [[nodiscard]] std::string onDisk(const std::string& name) const {
    return name == name_ ? path_ : name;
  }

  const std::string& path_;
  const std::string& name_;
  const UnsavedFiles& unsaved_;
};

}  // namespace

std::shared_ptr<const Manifest> loadManifest(const std::string& path, const std::string& name,
                                             const UnsavedFiles& unsaved) {
  DiskIncluder includer(path, name, unsaved);
  return std::make_shared<Manifest>(readManifest(name, includer.textOf(path), &includer));
}

}  // namespace kflags
