#include "kflags/cache/file_search.h"

namespace kflags {
namespace {

std::optional<std::vector<FolderEntry>> listByKey(const std::string& folder) {
  std::optional<std::vector<FolderEntry>> entries = tryListFolder(folder);
  if (!kWindows || !entries) return entries;
  for (FolderEntry& entry : *entries) entry.name = pathKey(entry.name);
  std::sort(entries->begin(), entries->end(),
            [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  return entries;
}

}  // namespace

// Empty if no link is on the way. It is the same in another checkout, if it lies in the project.
std::string FileSearch::targetOf(const std::string& path) const {
  const std::string whole = joinPath(files_.folder(), path);
  const std::string real = realPath(whole);
  if (real == normalPath(whole)) return "";
  return real == files_.folder() ? "."
                                 : std::string(pathWithin(real, files_.folder()).value_or(real));
}

// A folder of the same name hides nothing, and nor does a link that leads nowhere.
FileSearch::Match FileSearch::inspect(const std::string& path) {
  const FileStatus status = files_.status(path);
  return status.isFile() ? Match{path, targetOf(path)} : Match{"", "", status.isKnown()};
}

// It goes by listings, so that the next build need only ask whether each folder has changed.
FileSearch::Match FileSearch::locate(std::string folder, std::string_view name) {
  const std::string key = pathKey(name);
  const std::string whole = joinPath(folder, name);
  if (isAbsolute(key)) folder = rootOf(key);
  const FolderEntry* last = nullptr;
  for (const std::string_view part : split(std::string_view(key).substr(rootOf(key).size()), '/')) {
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      Strings dropped;
      folder = files_.collapse(joinPath(folder, part), dropped);
      continue;
    }
    const auto [listing, added] = listings_.try_emplace(folder);
    std::optional<std::vector<FolderEntry>>& entries = listing->second;
    if (added) {
      const FileStatus status = files_.status(folder);
      if (status.isFolder()) entries = listByKey(joinPath(files_.folder(), folder));
      if (!status.isFolder() && status.isKnown()) entries.emplace();
    }
    if (!entries) return inspect(whole);
    const auto found = std::lower_bound(
        entries->begin(), entries->end(), part,
        [](const FolderEntry& entry, std::string_view sought) { return entry.name < sought; });
    if (found == entries->end() || found->name != part) return {};
    if (found->isLink) return inspect(whole);
    last = &*found;
    folder = joinPath(folder, part);
  }
  return {last != nullptr && !last->isFolder ? folder : ""};
}

Digest FileSearch::search(const Strings& folders, const Strings& names,
                          const std::string& generated, Strings* found) {
  const std::lock_guard lock(mutex_);
  std::vector<uint32_t> numbers;
  numbers.reserve(names.size());
  for (const std::string& name : names)
    numbers.push_back(nameNumbers_.try_emplace(name, nameNumbers_.size()).first->second);

  std::string answers;
  bool isKnown = true;
  for (const std::string& path : folders) {
    const auto [entry, added] = folders_.try_emplace(path);
    Folder& folder = entry->second;
    if (added && path != generated) folder.target = targetOf(path);
    encodeTo(answers, folder.target);
    folder.matches.resize(nameNumbers_.size());
    for (size_t i = 0; i < numbers.size(); ++i) {
      uint32_t& place = folder.matches[numbers[i]];
      if (place == 0) {
        Match located = locate(path, names[i]);
        place = located.path.empty() && located.isKnown ? 1 : matches_.size();
        if (place > 1) matches_.push_back(std::move(located));
      }
      answers += place == 1 ? '-' : '+';
      if (place == 1) continue;
      const Match& match = matches_[place];
      encodeTo(answers, match.target);
      isKnown = isKnown && match.isKnown;
      if (found != nullptr) found->push_back(match.path);
    }
  }
  return isKnown ? hashOf(answers) : Digest();
}

}  // namespace kflags
