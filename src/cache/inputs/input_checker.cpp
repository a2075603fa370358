#include "kflags/cache/input_checker.h"

namespace kflags {
namespace {

// Sorted hashes. A collision only makes one more entry count.
using NameSet = std::vector<uint64_t>;

// Every name that the lookups could ask a folder for.
NameSet askedNames(const Inputs& inputs, const Placeholders& placeholders) {
  NameSet names;
  const auto addParts = [&](const std::string& path) {
    const std::string key = pathKey(placeholders.located(path));
    for (const std::string_view part : split(key, '/')) names.push_back(hash64(part));
  };
  std::ranges::for_each(inputs.searchPath.all(), addParts);
  for (const InputFile& file : inputs.files) addParts(file.path);
  for (const FileLookup& lookup : inputs.lookups) addParts(lookup.query.name);
  sortUnique(names);
  return names;
}

// Hash of the entries that have one of these names. Other files may come and go.
Digest askedEntries(const HeaderSearch::Listing& listing, const NameSet& names) {
  if (!listing.entries) return {};
  std::string entries;
  for (const FolderEntry& entry : *listing.entries) {
    if (std::ranges::binary_search(names, hash64(entry.name)))
      entries += encode(entry.name, entry.isFolder, entry.isLink);
  }
  return hashOf(entries);
}

}  // namespace

// What a search that found the expected files has looked at, on this machine.
struct InputChecker::KeptSearch {
  struct Folder {
    std::string path;
    FileStatus status;
    Digest askedEntries;

    static auto fields(auto& self) { return std::tie(self.path, self.status, self.askedEntries); }
  };

  std::vector<Folder> folders;
  std::vector<WatchedFile> links;
  NameSet askedNames;

  // A folder that changed in the present tick may change again and keep its status, so its time is
  // not noted, and the next run lists it again.
  [[nodiscard]] Folder noteOn(const HeaderSearch::Listing& listing, int64_t start) const {
    Folder folder{listing.folder, listing.status, askedEntries(listing, askedNames)};
    if (folder.status.changedSince(start)) folder.status.changed = 0;
    return folder;
  }

  static auto fields(auto& self) { return std::tie(self.folders, self.links, self.askedNames); }
};

InputChecker::InputChecker(FileTable& files, Notebook* searchNotes)
    : files_(files),
      searchNotes_(searchNotes),
      search_(files.folder(), [&files](const std::string& path) { return files.status(path); }) {}

// Empty if no link is on the way, other than those above the checkout. A target inside the project
// is the same in every checkout.
std::string InputChecker::linkTargetOf(const std::string& path,
                                       const Placeholders& placeholders) const {
  std::string whole = joinPath(files_.folder(), path);
  const std::string real = realPath(whole);
  if (real == normalPath(whole)) return "";
  for (const std::string& folder : placeholders.folders()) {
    if (whole == folder || pathWithin(whole, folder)) {
      whole = realPath(folder) + whole.substr(folder.size());
      break;
    }
  }
  if (real == normalPath(whole)) return "";
  return real == files_.folder() ? "."
                                 : std::string(pathWithin(real, files_.folder()).value_or(real));
}

InputChecker::Answer InputChecker::ask(const SearchPath& path, HeaderQuery query,
                                       const Placeholders& placeholders,
                                       HeaderSearch::Trail& trail) {
  query.name = placeholders.located(query.name);
  query.includerFolder = placeholders.located(query.includerFolder);
  trail.hasFault = false;
  trail.brokenLinks.clear();
  Answer answer;
  for (const HeaderMatch& match : search_.find(path, query, trail)) {
    answer.matches.push_back(placeholders.portable(match.path));
    if (match.isFolder) encodeTo(answer.oddMatches, answer.matches.back());
    std::string place = match.isLink ? match.path : std::string(parentOf(match.path));
    if (placeholders.portable(place) != kGenerated) answer.places.push_back(std::move(place));
  }
  sortUnique(answer.matches);
  for (const std::string& link : trail.brokenLinks)
    encodeTo(answer.oddMatches, placeholders.portable(link));
  answer.hasFault = trail.hasFault;
  return answer;
}

// The units of a build ask mostly the same, so each question is searched only once. A run lists
// each folder once in any case, and areSettled() tells whether one has changed since. A process
// with one unit keeps notes in place of that, and needs the whole trail for them.
InputChecker::Answers InputChecker::lookUp(const Inputs& inputs, const Placeholders& placeholders) {
  SearchPath usual = inputs.searchPath;
  for (Strings* folders : {&usual.quoted, &usual.angled, &usual.unordered}) {
    for (std::string& folder : *folders) folder = placeholders.located(folder);
  }
  SearchPath widened = usual;
  if (std::ranges::any_of(inputs.lookups, &FileLookup::triesEveryIncluder)) {
    for (const InputFile& file : inputs.files)
      widened.unordered.emplace_back(parentOf(placeholders.located(file.path)));
    sortUnique(widened.unordered);
  }

  const bool mayRecall = searchNotes_ == nullptr;
  Answers answers;
  Memory own;
  std::unique_lock lock(mutex_, std::defer_lock);
  if (mayRecall) lock.lock();
  Memory& memory = mayRecall ? memory_ : own;
  const std::array known = {&memory.answers[encode(usual, placeholders)],
                            &memory.answers[encode(widened, placeholders)]};
  std::string details;
  std::unordered_set<std::string_view> seen;
  for (const FileLookup& lookup : inputs.lookups) {
    const auto [entry, isNew] = known[lookup.triesEveryIncluder ? 1 : 0]->try_emplace(lookup.query);
    Answer& answer = entry->second;
    if (isNew)
      answer = ask(lookup.triesEveryIncluder ? widened : usual, lookup.query, placeholders,
                   answers.trail);
    answers.matches.push_back(answer.matches);
    answers.hasFault = answers.hasFault || answer.hasFault;
    details += answer.oddMatches;
    for (const std::string& place : answer.places) {
      if (!seen.insert(place).second) continue;
      const auto [target, isNewPlace] = memory.linkTargets.try_emplace(place);
      if (isNewPlace) target->second = linkTargetOf(place, placeholders);
      encodeTo(details, placeholders.portable(target->second));
    }
  }
  answers.matchDetails = hashOf(details);
  return answers;
}

bool InputChecker::complete(Inputs& inputs, const Placeholders& placeholders) {
  Answers answers = lookUp(inputs, placeholders);
  for (size_t i = 0; i < inputs.lookups.size(); ++i)
    inputs.lookups[i].matches = std::move(answers.matches[i]);
  inputs.matchDetails = answers.matchDetails;
  bool wasRead = !answers.hasFault;
  for (InputFile& file : inputs.files) {
    file.content = files_.digest(placeholders.located(file.path));
    wasRead = wasRead && file.content != Digest();
  }
  return wasRead;
}

bool InputChecker::areSettled(const Inputs& inputs, const Placeholders& placeholders) {
  Strings paths;
  for (const InputFile& file : inputs.files) paths.push_back(placeholders.located(file.path));
  // A match can only have come during the run if its folder has changed.
  std::unordered_map<std::string, bool> settledFolders;
  for (const FileLookup& lookup : inputs.lookups) {
    for (const std::string& match : lookup.matches) {
      std::string path = placeholders.located(match);
      const auto [folder, isNew] = settledFolders.try_emplace(std::string(parentOf(path)));
      if (isNew) folder->second = files_.areSettled({folder->first});
      if (!folder->second) paths.push_back(std::move(path));
    }
  }
  return files_.areSettled(paths);
}

bool InputChecker::refreshProjectHashes(Inputs& inputs, const Placeholders& placeholders) {
  for (InputFile& file : inputs.files) {
    const Digest now = files_.digest(placeholders.located(file.path));
    if (now == Digest() || (now != file.content && !file.isProjectFile())) return false;
    file.content = now;
  }
  return true;
}

bool InputChecker::namesHeadersAlike(const Inputs& inputs) const {
  const auto isShortened = [&](const std::string& path) {
    return normalPath(joinPath(files_.folder(), path)).size() < path.size();
  };
  return (inputs.realFolder.empty() || inputs.realFolder == files_.folder()) &&
         std::ranges::none_of(inputs.longPaths, isShortened);
}

// Brings the notes on the folders up to date, and counts those that had to be listed again.
bool InputChecker::stillHolds(KeptSearch& kept, size_t& listedFolders) {
  for (KeptSearch::Folder& folder : kept.folders) {
    const FileStatus now = files_.status(folder.path);
    if (now == folder.status) continue;
    if (now.kind != folder.status.kind || now.inode != folder.status.inode) return false;
    ++listedFolders;
    const KeptSearch::Folder listed = kept.noteOn(search_.list(folder.path), files_.start());
    if (listed.askedEntries != folder.askedEntries || listed.askedEntries == Digest()) return false;
    if (listed.status == now) folder = listed;
  }
  return std::ranges::all_of(
      kept.links, [&](const WatchedFile& link) { return files_.status(link.path) == link.status; });
}

bool InputChecker::findsSameFiles(const Inputs& inputs, const Digest& id,
                                  const Placeholders& placeholders) {
  if (!namesHeadersAlike(inputs)) return false;
  const auto key = LocalKey<KeptSearch>::of("search", id, placeholders);
  std::optional<KeptSearch> kept = searchNotes_ != nullptr ? searchNotes_->read(key) : std::nullopt;
  if (size_t listedFolders = 0; kept && stillHolds(*kept, listedFolders)) {
    // A build changes its own few folders every time. Listing those is quicker than saving notes.
    constexpr size_t kMostFoldersToListAgain = 4;
    if (listedFolders > kMostFoldersToListAgain) searchNotes_->write(key, *kept);
    return true;
  }
  const Answers answers = lookUp(inputs, placeholders);
  if (answers.hasFault || answers.matchDetails != inputs.matchDetails ||
      !std::ranges::equal(answers.matches, inputs.lookups, {}, {}, &FileLookup::matches)) {
    return false;
  }
  if (searchNotes_ == nullptr) return true;
  KeptSearch search;
  search.askedNames = askedNames(inputs, placeholders);
  for (const HeaderSearch::Listing* listing : answers.trail.listings)
    search.folders.push_back(search.noteOn(*listing, files_.start()));
  for (const std::string& path : answers.trail.paths)
    search.links.push_back({path, files_.status(path)});
  searchNotes_->write(key, search);
  return true;
}

std::optional<std::string> InputChecker::whatChanged(const Inputs& inputs,
                                                     const Placeholders& placeholders) {
  for (const InputFile& file : inputs.files) {
    const std::string path = placeholders.located(file.path);
    const Digest now = files_.digest(path);
    if (now == file.content) continue;
    const bool isGone = files_.status(path).kind == FileStatus::Kind::kMissing;
    return strf("{} {}", file.path.starts_with(kGenerated) ? fileName(path) : normalPath(path),
                isGone            ? "is gone"
                : now == Digest() ? "could not be read"
                                  : "changed");
  }
  if (!namesHeadersAlike(inputs)) return "GCC calls its headers by other paths in this folder";
  if (!findsSameFiles(inputs, digestOf(inputs.searchPath, inputs.lookups), placeholders))
    return kSearchChanged;
  return std::nullopt;
}

}  // namespace kflags
