#include "kflags/cache/input_store.h"

namespace kflags {
namespace {

constexpr size_t kMostInputSets = 32;

}  // namespace

std::string InputStore::located(const std::string& path, const std::string& generated) {
  return path.starts_with(kGenerated) ? generated + path.substr(kGenerated.size()) : path;
}

Digest InputStore::search(const Inputs& inputs, const std::string& generated, Strings* found) {
  Strings folders;
  for (const std::string& folder : inputs.folders) folders.push_back(located(folder, generated));
  if (keepsSearches_) search_.useStore(folders, inputs.names, store_);
  return search_.search(folders, inputs.names, generated, found);
}

void InputStore::addDigests(Inputs& inputs, const std::string& generated) {
  inputs.digests.clear();
  for (const std::string& file : inputs.files)
    inputs.digests.push_back(files_.digest(located(file, generated)));
}

bool InputStore::complete(Inputs& inputs, const std::string& generated) {
  inputs.found = search(inputs, generated, nullptr);
  addDigests(inputs, generated);
  return inputs.found != Digest() && !contains(inputs.digests, Digest()) &&
         areSettled(inputs, generated);
}

bool InputStore::areSettled(const Inputs& inputs, const std::string& generated) {
  for (const std::string& folder : inputs.folders) {
    const std::string place = located(folder, generated);
    const auto isUnsure = [&](const std::string& name) {
      return files_.mayHaveComeOrGone(joinPath(place, name));
    };
    if (std::any_of(inputs.asked.begin(), inputs.asked.end(), isUnsure) ||
        (inputs.hasUnknownNames && isUnsure("."))) {
      return false;
    }
  }
  // A file that the tool might have found can only have come or gone if its folder changed.
  Strings paths;
  search(inputs, generated, &paths);
  std::unordered_map<std::string, bool> settledFolders;
  std::erase_if(paths, [&](const std::string& path) {
    const auto [entry, added] = settledFolders.try_emplace(std::string(parentOf(path)));
    if (added) entry->second = files_.areSettled({entry->first});
    return entry->second;
  });
  for (const std::string& file : inputs.files) paths.push_back(located(file, generated));
  return files_.areSettled(paths);
}

std::optional<std::string> InputStore::whatChanged(const Inputs& inputs,
                                                   const std::string& generated) {
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    const std::string& file = inputs.files[i];
    const bool isGenerated = file.starts_with(kGenerated);
    const Digest now = isGenerated ? files_.digest(located(file, generated)) : files_.digest(file);
    if (now == inputs.digests[i]) continue;
    const bool isGone = files_.status(located(file, generated)).kind == FileStatus::Kind::kMissing;
    return strf("{} {}", isGenerated ? fileName(file) : normalPath(file),
                isGone            ? "is gone"
                : now == Digest() ? "could not be read"
                                  : "changed");
  }
  for (const std::string& folder : inputs.collapsed) {
    if (!files_.isPlainFolder(folder)) return folder + " is no longer a plain folder";
  }
  if (search(inputs, generated, nullptr) != inputs.found) return kSearchChanged;
  return std::nullopt;
}

bool InputStore::refresh(Inputs& inputs, const std::string& generated,
                         const std::function<bool(const std::string& file)>& mayDiffer) {
  for (size_t i = 0; i < inputs.files.size(); ++i) {
    const Digest now = files_.digest(located(inputs.files[i], generated));
    if (now != inputs.digests[i] && (now == Digest() || !mayDiffer(inputs.files[i]))) return false;
    inputs.digests[i] = now;
  }
  return !whatChanged(inputs, generated);
}

Strings InputStore::existing(const Strings& folders, const Strings& names) {
  Strings found;
  search_.search(folders, names, "", &found);
  return found;
}

void InputStore::remember(const Digest& key, const Inputs& inputs, uint64_t milliseconds) {
  const Digest id = idOf(key, inputs);
  store_.put(id, encode(inputs));
  // Two processes may race here. The loser's set is then missing, which is only a miss.
  Index known = index(key);
  std::erase(known.ids, id);
  known.ids.insert(known.ids.begin(), id);
  known.ids.resize(std::min(known.ids.size(), kMostInputSets));
  if (milliseconds > 0) known.milliseconds = milliseconds;
  store_.put(key, encode(known));
}

}  // namespace kflags
