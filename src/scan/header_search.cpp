#include "kflags/scan/header_search.h"

#include <numeric>

namespace kflags {

Strings SearchPath::all() const {
  Strings folders = quoted;
  extend(folders, angled);
  extend(folders, unordered);
  return folders;
}

HeaderSearch::HeaderSearch(std::string folder, StatusReader readStatus)
    : folder_(std::move(folder)), readStatus_(std::move(readStatus)) {
  if (!readStatus_)
    readStatus_ = [this](const std::string& path) { return statusOf(joinPath(folder_, path)); };
}

const HeaderSearch::Listing& HeaderSearch::list(const std::string& folder) {
  const std::lock_guard lock(mutex_);
  const auto [place, isNew] = listings_.try_emplace(folder);
  Listing& listing = place->second;
  if (!isNew) return listing;
  listing = {folder, readStatus_(folder), std::nullopt};
  if (listing.status.isFolder()) {
    listing.entries = tryListFolder(joinPath(folder_, folder));
  } else if (listing.status.isKnown()) {
    listing.entries.emplace();
  }
  if (kWindows && listing.entries) {
    for (FolderEntry& entry : *listing.entries) entry.name = pathKey(entry.name);
    std::ranges::sort(*listing.entries, {}, &FolderEntry::name);
  }
  return listing;
}

const FolderEntry* HeaderSearch::Listing::find(std::string_view name) const {
  if (!entries) return nullptr;
  const std::string key = pathKey(name);
  const auto found = std::ranges::lower_bound(*entries, key, {}, &FolderEntry::name);
  return found != entries->end() && found->name == key ? &*found : nullptr;
}

// `a/b/..` becomes `a` unless `b` is a link. Sources that include "../x/y.h" would otherwise give
// one header hundreds of names.
std::string HeaderSearch::parentFolder(const std::string& folder, Trail& trail) {
  const Listing& parent = list(std::string(parentOf(folder)));
  trail.listings.insert(&parent);
  const FolderEntry* entry = parent.find(fileName(folder));
  return entry != nullptr && entry->isFolder ? parent.folder : joinPath(folder, "..");
}

std::optional<HeaderMatch> HeaderSearch::locate(std::string folder, const HeaderQuery& query,
                                                Trail& trail) {
  const std::string name = slashedPath(query.name);
  if (isAbsolute(name)) folder = rootOf(name);
  bool isFile = false;
  bool isLink = false;
  for (const std::string_view part :
       split(std::string_view(name).substr(rootOf(name).size()), '/')) {
    if (part.empty() || part == ".") continue;
    isFile = isLink = false;
    if (part == "..") {
      folder = parentFolder(folder, trail);
      continue;
    }
    const Listing& listing = list(folder);
    trail.listings.insert(&listing);
    const FolderEntry* entry = listing.find(part);
    if (listing.entries && entry == nullptr) return std::nullopt;
    folder = joinPath(folder, part);
    isLink = entry == nullptr || entry->isLink;
    isFile = !isLink && !entry->isFolder;
    if (!isLink) continue;
    const FileStatus status = readStatus_(folder);
    trail.paths.insert(folder);
    trail.hasFault = trail.hasFault || !status.isKnown();
    if (!status.exists() && entry != nullptr) addOnce(trail.brokenLinks, folder);
    if (!status.exists()) return std::nullopt;
    isFile = !status.isFolder();
  }
  if (!isFile && query.extent == HeaderQuery::Extent::kFirstMatch) return std::nullopt;
  return HeaderMatch{std::move(folder), "", isLink, !isFile};
}

std::shared_ptr<const HeaderSearch::FolderIndex> HeaderSearch::indexOf(const Strings& folders,
                                                                       size_t stepsUp) {
  constexpr size_t kMostIndices = 32;
  const std::lock_guard lock(indexMutex_);
  for (const auto& known : indices_) {
    if (known->stepsUp == stepsUp && known->folders == folders) return known;
  }
  FolderIndex index{folders, stepsUp};
  std::unordered_set<const Listing*> seen;
  for (size_t i = 0; i < folders.size(); ++i) {
    std::string folder = folders[i];
    for (size_t step = 0; step < stepsUp; ++step) folder = parentFolder(folder, index.trail);
    const Listing& listing = list(folder);
    index.trail.listings.insert(&listing);
    index.isComplete = index.isComplete && listing.entries;
    if (!listing.entries || !seen.insert(&listing).second) continue;
    for (const FolderEntry& entry : *listing.entries) index.byEntry[entry.name].push_back(i);
  }
  if (indices_.size() == kMostIndices) indices_.pop_back();
  return indices_.emplace_front(std::make_shared<const FolderIndex>(std::move(index)));
}

// The indices of the folders from which the name may lead to a file, in order.
std::vector<size_t> HeaderSearch::candidatesAmong(const Strings& folders, const std::string& name,
                                                  Trail& trail) {
  constexpr size_t kFewestToIndex = 16;
  const std::string key = pathKey(slashedPath(name));
  std::string_view rest = key;
  size_t stepsUp = 0;
  for (; rest.starts_with("../"); ++stepsUp) rest.remove_prefix(std::string_view("../").size());
  const std::string_view entry = rest.substr(0, rest.find('/'));
  const bool isPlain = !entry.empty() && entry != "." && entry != "..";
  const auto index =
      isPlain && folders.size() >= kFewestToIndex ? indexOf(folders, stepsUp) : nullptr;
  if (!index || !index->isComplete) {
    std::vector<size_t> all(folders.size());
    std::iota(all.begin(), all.end(), 0);
    return all;
  }
  if (trail.mustBeComplete && trail.mergedIndices.insert(index).second)
    trail.listings.insert(index->trail.listings.begin(), index->trail.listings.end());
  const auto found = index->byEntry.find(entry);
  return found != index->byEntry.end() ? found->second : std::vector<size_t>();
}

std::vector<HeaderMatch> HeaderSearch::find(const SearchPath& path, const HeaderQuery& query,
                                            Trail& trail) {
  std::vector<HeaderMatch> matches;
  // True if the search ends at this folder.
  const auto tryFolder = [&](const std::string& folder, const std::string& searchFolder) {
    std::optional<HeaderMatch> match = locate(folder, query, trail);
    if (!match) return false;
    match->searchFolder = searchFolder;
    if (std::ranges::find(matches, match->path, &HeaderMatch::path) == matches.end())
      matches.push_back(std::move(*match));
    return query.extent == HeaderQuery::Extent::kFirstMatch;
  };
  const auto trySearchFolder = [&](const std::string& folder) { return tryFolder(folder, folder); };
  const bool isQuoted = !query.includerFolder.empty();
  if (isAbsolute(query.name)) {
    tryFolder(".", "");
  } else if (!isQuoted || !tryFolder(query.includerFolder, "")) {
    bool isFound = isQuoted && std::ranges::any_of(path.quoted, trySearchFolder);
    for (size_t i = 0; i < path.angled.size() && !isFound; ++i)
      isFound = trySearchFolder(path.angled[i]);
    for (const size_t index : candidatesAmong(path.unordered, query.name, trail))
      trySearchFolder(path.unordered[index]);
  }
  return matches;
}

std::vector<HeaderMatch> HeaderSearch::find(const SearchPath& path, const HeaderQuery& query) {
  Trail unused{.mustBeComplete = false};
  return find(path, query, unused);
}

}  // namespace kflags
