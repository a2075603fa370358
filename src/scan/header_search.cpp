#include "kflags/scan/header_search.h"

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
    std::ranges::for_each(path.unordered, trySearchFolder);
  }
  return matches;
}

std::vector<HeaderMatch> HeaderSearch::find(const SearchPath& path, const HeaderQuery& query) {
  Trail unused;
  return find(path, query, unused);
}

}  // namespace kflags
