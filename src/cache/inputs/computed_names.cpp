#include "inputs/computed_names.h"

namespace kflags {
namespace {

bool hasOnlyWords(std::string_view name, const std::function<bool(std::string_view)>& isPossible) {
  for (const char* at = name.begin(); at != name.end();) {
    const char* end = std::find_if_not(at, name.end(), isWordChar);
    if (end != at && !isPossible({at, end})) return false;
    at = end == at ? at + 1 : end;
  }
  return true;
}

}  // namespace

std::optional<Strings> namesMadeOf(const std::function<bool(std::string_view)>& isPossibleWord,
                                   const Strings& folders, const std::string& runFolder) {
  constexpr size_t kMostPlaces = 50'000;
  constexpr size_t kMostFoldersUp = 4;
  constexpr size_t kLongestName = 1000;  // Links may lead in a circle.
  struct Place {
    std::string path;
    std::string name;  // What an #include calls it.
  };
  std::vector<Place> pending;
  pending.push_back({std::string(rootOf(runFolder)), std::string(rootOf(runFolder))});
  for (const std::string& folder : folders) {
    Place place{realPath(joinPath(runFolder, folder)), ""};
    for (size_t up = 0; up <= kMostFoldersUp; ++up) {
      pending.push_back(place);
      place = {std::string(parentOf(place.path)), joinPath(place.name, "..")};
    }
  }

  // This search is its own, since what it lists is no input of the unit.
  HeaderSearch search(runFolder);
  std::unordered_map<std::string, std::vector<FolderEntry>> possibleEntries;
  Strings names;
  for (size_t visits = 0; !pending.empty(); ++visits) {
    if (visits > kMostPlaces) return std::nullopt;
    const Place place = std::move(pending.back());
    pending.pop_back();
    const auto [entries, isNew] = possibleEntries.try_emplace(place.path);
    if (isNew) {
      for (FolderEntry entry : search.list(place.path).entries.value_or(entries->second)) {
        if (entry.name.ends_with(".gch"))
          entry = {entry.name.substr(0, entry.name.size() - 4), false, false};
        if (hasOnlyWords(entry.name, isPossibleWord)) entries->second.push_back(std::move(entry));
      }
    }
    for (const FolderEntry& entry : entries->second) {
      std::string name = joinPath(place.name, entry.name);
      if ((entry.isFolder || entry.isLink) && name.size() < kLongestName)
        pending.push_back({joinPath(place.path, entry.name), name});
      if (!entry.isFolder) names.push_back(std::move(name));
    }
  }
  sortUnique(names);
  return names;
}

}  // namespace kflags
