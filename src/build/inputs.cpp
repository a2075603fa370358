#include "inputs.h"

namespace kflags {
namespace {

constexpr size_t kMostInputSets = 32;

std::string located(const std::string& file, const std::string& generated) {
  if (!file.starts_with(InputStore::kGenerated)) return file;
  return generated + file.substr(InputStore::kGenerated.size());
}

}  // namespace

// Goes by listings, so that the next build need only ask whether each folder has changed.
bool InputStore::isPresent(std::string folder, std::string_view name) {
  if (isAbsolute(name)) folder = "/";
  for (const std::string_view part : split(name, '/')) {
    if (part.empty() || part == ".") continue;
    const auto [listing, added] = listings_.try_emplace(folder);
    if (added && files_.status(folder).isFolder()) {
      for (FolderEntry& entry : listFolder(joinPath(files_.folder(), folder))) {
        listing->second.push_back(std::move(entry.name));
      }
    }
    if (part != ".." && !std::binary_search(listing->second.begin(), listing->second.end(), part)) {
      return false;
    }
    folder = joinPath(folder, part);
  }
  // A folder of the same name hides nothing.
  return files_.status(folder).isFile();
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
      if (presence == Presence::kUnknown) {
        presence = isPresent(folder, inputs.names[i]) ? Presence::kPresent : Presence::kAbsent;
      }
      answers += static_cast<char>(presence);
      if (paths != nullptr && presence == Presence::kPresent)
        paths->push_back(joinPath(folder, inputs.names[i]));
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
  Strings paths;
  search(inputs, &paths);
  for (const std::string& file : inputs.files) paths.push_back(located(file, generated));
  sortUnique(paths);
  return !std::all_of(paths.begin(), paths.end(),
                      [&](const std::string& path) { return files_.isSettled(path); });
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
  if (search(inputs, nullptr) != inputs.found) return "a file that it looks for has come or gone";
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
      if (file.size() > folder.size() && file[folder.size()] == '/' && file.starts_with(folder)) {
        names.push_back(file.substr(folder.size() + 1));
      }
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
