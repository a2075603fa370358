#include "walk/header_finder.h"

#include "kflags/project/source_files.h"
#include "kflags/support/record.h"

namespace kflags {

const DirectiveFile& WalkedFile::directives() {
  if (!loaded) loaded = std::make_unique<DirectiveFile>(readFile(path));
  return *loaded;
}

HeaderFinder::HeaderFinder(const Project& project, BranchMap& map)
    : project_(project),
      map_(map),
      realFolder_(realPath(project.folder)),
      realOutput_(realPath(project.outputRoot)) {}

size_t HeaderFinder::addSearch(const std::vector<SearchFolder>& folders) {
  addOnce(searches_, folders);
  return std::ranges::find(searches_, folders) - searches_.begin();
}

// `isNear` says that the project has named the file by a path relative to its own.
const FoundFile* HeaderFinder::locate(const std::string& path, size_t nextFolder, bool isSystem,
                                      bool isNear) {
  if (!statusOf(path).isFile()) return nullptr;
  const std::string real = realPath(path);
  const auto [entry, isNew] = files_.try_emplace(real, WalkedFile{real, {}});
  WalkedFile& file = entry->second;
  const bool isInProject = pathWithin(real, realFolder_) &&
                           (realOutput_ == realFolder_ || !pathWithin(real, realOutput_));
  if (isNew && !isSystem && (isNear || isInProject)) {
    file.own = map_.files.size();
    const size_t first = map_.regions.size();
    for (Region region : file.directives().regions) {
      region.file = *file.own;
      if (region.parent != Region::kNone) region.parent += first;
      map_.regions.push_back(std::move(region));
    }
    map_.files.push_back({real, relativePath(real, realFolder_), first, map_.regions.size()});
  }
  const std::string folder = realPath(std::string(parentOf(path)));
  return &found_
              .try_emplace(encode(real, folder, nextFolder, isSystem),
                           FoundFile{&file, folder, nextFolder, isSystem})
              .first->second;
}

const FoundFile& HeaderFinder::source(const std::string& path) {
  const FoundFile* found = locate(joinPath(project_.folder, path), 0, false, true);
  if (found == nullptr) throw Error(strf("cannot read {}", path));
  return *found;
}

const Cases<const FoundFile*>& HeaderFinder::find(size_t search, const std::string& name,
                                                  const FoundFile& includer, bool isNext) {
  const bool looksBeside = name[0] == '"' && !isNext;
  const size_t first = isNext ? includer.nextFolder : 0;
  const auto [entry, isNew] =
      answers_.try_emplace(encode(search, name, looksBeside ? includer.folder : "", first));
  Cases<const FoundFile*>& answer = entry->second;
  if (!isNew) return answer;
  const std::string relative = name.substr(1, name.size() - 2);
  const bool isNear = includer.file->own && !isAbsolute(relative);
  Formula rest = always();
  const auto look = [&](const FoundFile* found, const Formula& when) {
    if (found == nullptr) return;
    answer.add(found, rest & when);
    rest = rest.without(when);
  };
  if (looksBeside || isAbsolute(relative))
    look(locate(joinPath(includer.folder, relative), 0, includer.isSystem, isNear), always());
  const std::vector<SearchFolder>& folders = searches_[search];
  for (size_t i = first; i < folders.size() && !rest.isFalse(); ++i) {
    const SearchFolder& folder = folders[i];
    if (folder.isOnlyForQuotes && name[0] != '"') continue;
    look(locate(joinPath(joinPath(project_.folder, folder.path), relative), i + 1, folder.isSystem,
                !isAbsolute(folder.path)),
         folder.when);
  }
  answer.add(nullptr, rest);
  return answer;
}

bool HeaderFinder::seemsOwn(const std::string& name, const FoundFile& includer) {
  if (name[0] != '"') return false;
  const std::string relative = name.substr(1, name.size() - 2);
  const size_t slash = relative.find('/');
  if (!ownNames_) {
    ownNames_.emplace();
    for (const std::string& path : sourcesBelow(project_)) {
      ownNames_->emplace(fileName(path));
      ownNames_->insert(joined(fileName(parentOf(path)), '/'));
    }
  }
  if (slash == std::string::npos) return ownNames_->contains(relative);
  return ownNames_->contains(relative.substr(0, slash + 1)) ||
         statusOf(joinPath(includer.folder, relative.substr(0, slash))).isFolder();
}

}  // namespace kflags
