#include "inputs.h"

namespace kflags {
namespace {

constexpr size_t kMostInputSets = 32;

std::string located(const std::string& file, const std::string& generated) {
  if (!file.starts_with(InputStore::kGenerated)) return file;
  return generated + file.substr(InputStore::kGenerated.size());
}

std::vector<FolderEntry> listByKey(const std::string& folder) {
  std::vector<FolderEntry> entries = listFolder(folder);
  if (!kWindows) return entries;
  for (FolderEntry& entry : entries) entry.name = pathKey(entry.name);
  std::sort(entries.begin(), entries.end(),
            [](const FolderEntry& a, const FolderEntry& b) { return a.name < b.name; });
  return entries;
}

}  // namespace

// The path of the file, or nothing. It goes by listings, so that the next build need only ask
// whether each folder has changed.
std::string InputStore::locate(std::string folder, std::string_view name) {
  const std::string key = pathKey(name);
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
    std::vector<FolderEntry>& entries = listing->second;
    if (added && files_.status(folder).isFolder())
      entries = listByKey(joinPath(files_.folder(), folder));
    const auto found = std::lower_bound(
        entries.begin(), entries.end(), part,
        [](const FolderEntry& entry, std::string_view sought) { return entry.name < sought; });
    if (found == entries.end() || found->name != part) return "";
    last = &*found;
    folder = joinPath(folder, part);
  }
  // A folder of the same name hides nothing, and nor does a link that leads nowhere.
  const bool isFile =
      last != nullptr && !last->isFolder && (!last->isLink || files_.status(folder).isFile());
  return isFile ? folder : "";
}

Digest InputStore::search(const Inputs& inputs, Strings* paths) {
  const std::lock_guard lock(mutex_);
  std::vector<uint32_t> numbers;
  numbers.reserve(inputs.names.size());
  for (const std::string& name : inputs.names) {
    numbers.push_back(nameNumbers_.try_emplace(name, nameNumbers_.size()).first->second);
  }
  std::string answers;
  for (const std::string& folder : inputs.folders) {
    std::vector<Presence>& known = presence_[folder];
    known.resize(nameNumbers_.size());
    for (size_t i = 0; i < numbers.size(); ++i) {
      Presence& presence = known[numbers[i]];
      if (presence == kUnknown) {
        std::string path = locate(folder, inputs.names[i]);
        presence = path.empty() ? kAbsent : located_.size();
        if (!path.empty()) located_.push_back(std::move(path));
      }
      answers += presence == kAbsent ? '-' : '+';
      if (paths != nullptr && presence != kAbsent) paths->push_back(located_[presence]);
    }
  }
  return hashOf(answers);
}

bool InputStore::complete(Inputs& inputs, const std::string& generated) {
  inputs.found = search(inputs, nullptr);
  for (const std::string& file : inputs.files)
    inputs.digests.push_back(files_.digest(located(file, generated)));
  return !changedDuringBuild(inputs, generated);
}

bool InputStore::changedDuringBuild(const Inputs& inputs, const std::string& generated) {
  const auto isSettled = [&](const std::string& path) { return files_.isSettled(path); };
  // A file that the tool might have found can only have come or gone if its folder changed.
  Strings paths;
  search(inputs, &paths);
  std::unordered_map<std::string, bool> settledFolders;
  std::erase_if(paths, [&](const std::string& path) {
    const auto [entry, added] = settledFolders.try_emplace(std::string(parentOf(path)));
    if (added) entry->second = isSettled(entry->first);
    return entry->second;
  });
  for (const std::string& file : inputs.files) paths.push_back(located(file, generated));
  return !std::all_of(paths.begin(), paths.end(), isSettled);
}

std::optional<std::string> InputStore::whatChanged(const Inputs& inputs,
                                                   const std::string& generated) {
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    const std::string& file = inputs.files[i];
    const bool isGenerated = file.starts_with(kGenerated);
    const Digest now = isGenerated ? files_.digest(located(file, generated)) : files_.digest(file);
    if (now == inputs.digests[i]) continue;
    return strf("{} {}", isGenerated ? fileName(file) : normalPath(file),
                now == Digest() ? "is gone" : "changed");
  }
  for (const std::string& folder : inputs.collapsed) {
    if (!files_.isPlainFolder(folder)) return folder + " is no longer a plain folder";
  }
  if (search(inputs, nullptr) != inputs.found) return kSearchChanged;
  return std::nullopt;
}

void InputStore::remember(const Digest& key, const Inputs& inputs, uint64_t milliseconds) {
  const Digest id = idOf(key, inputs);
  cache_.put(id, encode(inputs));
  // Two processes may race here. The loser's set is then missing, which is only a miss.
  Index known = index(key);
  std::erase(known.ids, id);
  known.ids.insert(known.ids.begin(), id);
  known.ids.resize(std::min(known.ids.size(), kMostInputSets));
  if (milliseconds > 0) known.milliseconds = milliseconds;
  cache_.put(key, encode(known));
}

Strings namesWithin(const Strings& files, const Strings& folders) {
  Strings names;
  for (const std::string& file : files) {
    for (const std::string& folder : folders) {
      if (folder == "." && !isAbsolute(file)) names.push_back(file);
      if (const auto name = pathWithin(file, folder)) names.emplace_back(*name);
    }
  }
  return names;
}

Strings piecesOf(const Strings& args) {
  Strings pieces;
  for (const std::string& arg : args) {
    const std::string commas =
        replaceAll(replaceAll(replaceAll(arg, "\\,", ","), "=", ","), " ", ",");
    for (const std::string_view piece : split(commas, ',')) pieces.emplace_back(piece);
  }
  return pieces;
}

Strings filesNamedBy(const Strings& args, const std::string& folder) {
  Strings candidates = piecesOf(args);
  extend(candidates, args);
  Strings files;
  for (std::string& name : candidates) {
    if (name.starts_with('@')) name.erase(0, 1);
    if (!name.empty() && name[0] != '-' && statusOf(joinPath(folder, name)).isFile())
      addOnce(files, name);
  }
  return files;
}

}  // namespace kflags
