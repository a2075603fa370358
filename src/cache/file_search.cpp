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
FileSearch::Match FileSearch::locate(std::string folder, std::string_view name, Folder& start) {
  const auto inspectWhole = [&, whole = joinPath(folder, name)] {
    start.goesByListings = false;
    return inspect(whole);
  };
  const std::string key = pathKey(name);
  if (isAbsolute(key)) folder = rootOf(key);
  const FolderEntry* last = nullptr;
  for (const std::string_view part : split(std::string_view(key).substr(rootOf(key).size()), '/')) {
    if (part.empty() || part == ".") continue;
    if (part == "..") {
      Strings dropped;
      start.goesByListings = false;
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
    start.listed.insert(folder);
    if (!entries) return inspectWhole();
    const auto found = std::lower_bound(
        entries->begin(), entries->end(), part,
        [](const FolderEntry& entry, std::string_view sought) { return entry.name < sought; });
    if (found == entries->end() || found->name != part) return {};
    if (found->isLink) return inspectWhole();
    last = &*found;
    folder = joinPath(folder, part);
  }
  return {last != nullptr && !last->isFolder ? folder : ""};
}

std::vector<uint32_t> FileSearch::numbersOf(const Strings& names) {
  std::vector<uint32_t> numbers;
  numbers.reserve(names.size());
  for (const std::string& name : names)
    numbers.push_back(nameNumbers_.try_emplace(name, nameNumbers_.size()).first->second);
  return numbers;
}

uint32_t FileSearch::placeOf(Match match) {
  if (match.path.empty() && match.isKnown) return 1;
  matches_.push_back(std::move(match));
  return matches_.size() - 1;
}

uint32_t FileSearch::placeIn(Folder& folder, const std::string& path, const std::string& name,
                             uint32_t number) {
  if (number >= folder.matches.size()) folder.matches.resize(nameNumbers_.size());
  uint32_t& place = folder.matches[number];
  if (place == 0) place = placeOf(locate(path, name, folder));
  return place;
}

Digest FileSearch::search(const Strings& folders, const Strings& names,
                          const std::string& generated, Strings* found) {
  const std::lock_guard lock(mutex_);
  const std::vector<uint32_t> numbers = numbersOf(names);
  std::string answers;
  bool isKnown = true;
  for (const std::string& path : folders) {
    Folder& folder = folders_[path];
    if (!folder.target) folder.target = path == generated ? "" : targetOf(path);
    encodeTo(answers, *folder.target);
    for (size_t i = 0; i < numbers.size(); ++i) {
      const uint32_t place = placeIn(folder, path, names[i], numbers[i]);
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

// Nothing for a folder that has just changed, as one that objects go to would be stored every time.
std::optional<FileSearch::KeptFolder> FileSearch::toKeep(const std::string& path,
                                                         const Strings& names) {
  constexpr int64_t kQuietNanoseconds = 2'000'000'000;
  const std::vector<uint32_t> numbers = numbersOf(names);
  Folder& folder = folders_[path];
  KeptFolder kept;
  for (size_t i = 0; i < names.size(); ++i)
    kept.paths.push_back(matches_[placeIn(folder, path, names[i], numbers[i])].path);
  for (const std::string& listed : folder.listed) {
    kept.listed.push_back({listed, files_.status(listed)});
    if (kept.listed.back().status.changedSince(files_.start() - kQuietNanoseconds))
      return std::nullopt;
  }
  return folder.goesByListings && !kept.listed.empty() ? std::optional(kept) : std::nullopt;
}

void FileSearch::useStore(const Strings& folders, const Strings& names, Store& store) {
  const std::lock_guard lock(mutex_);
  const Digest key = digestOf("search", files_.folder(), folders, names);
  if (contains(usedKeys_, key)) return;
  usedKeys_.push_back(key);
  using List = std::vector<KeptFolder>;
  List all = store.load<List>(key).value_or(List(folders.size()));
  const std::vector<uint32_t> numbers = numbersOf(names);
  const auto isUnchanged = [&](const WatchedFile& one) {
    return files_.status(one.path) == one.status;
  };
  bool isNew = false;
  for (size_t at = 0; at < folders.size(); ++at) {
    KeptFolder& kept = all[at];
    if (kept.listed.empty() || !std::ranges::all_of(kept.listed, isUnchanged)) {
      kept = toKeep(folders[at], names).value_or(KeptFolder());
      isNew = isNew || !kept.listed.empty();
      continue;
    }
    Folder& folder = folders_[folders[at]];
    folder.matches.resize(nameNumbers_.size());
    for (const WatchedFile& one : kept.listed) folder.listed.insert(one.path);
    for (size_t i = 0; i < numbers.size(); ++i) {
      uint32_t& place = folder.matches[numbers[i]];
      if (place == 0) place = placeOf({kept.paths[i]});
    }
  }
  if (isNew) store.put(key, encode(all));
}

}  // namespace kflags
