#include "inputs/input_finder.h"

#include "inputs/computed_names.h"
#include "kflags/scan/expanded_queries.h"
#include "kflags/scan/symbols_read.h"

namespace kflags {
namespace {

constexpr auto kEveryMatch = HeaderQuery::Extent::kEveryMatch;

}  // namespace

InputFinder::InputFinder(const CompileSetup& setup, FileTable& files, HeaderSearch& search,
                         Scanner& scanner, InstalledScans& installedScans)
    : setup_(setup),
      generated_(setup.switches.folder),
      files_(files),
      search_(search),
      scanner_(scanner),
      installedScans_(installedScans),
      usualPath_(setup.folders.searchPath()),
      configHeader_(files.status(joinPath(generated_, setup.switches.header))) {
  found_.inputs.searchPath = usualPath_;
  SearchPath& kept = found_.inputs.searchPath;
  for (Strings* folders : {&kept.quoted, &kept.angled, &kept.unordered}) {
    for (std::string& folder : *folders) folder = setup.placeholders.portable(folder);
  }
  kept.unordered.emplace_back(kGenerated);
  usualPath_.unordered.push_back(generated_);
  widenedPath_ = usualPath_;
}

std::optional<size_t> InputFinder::listedAs(const FileStatus& status) const {
  const auto entry = listedByStatus_.find(encode(status));
  return entry != listedByStatus_.end() && status.exists() ? std::optional(entry->second)
                                                           : std::nullopt;
}

void InputFinder::readList(const std::string& source, const Strings& listed) {
  const auto add = [&](const std::string& path) {
    const FileStatus status = files_.status(path);
    const size_t index = listedAs(status).value_or(listed_.size());
    if (index < listed_.size()) return index;
    listed_.push_back({path, status});
    listedByStatus_.emplace(encode(status), index);
    listedSizes_.insert(status.size);
    listedContents_.insert(files_.digest(path).low);
    found_.graph.files.emplace_back();
    widenedPath_.unordered.emplace_back(parentOf(path));
    return index;
  };
  add(source);
  for (const std::string& path : listed) {
    const size_t index = add(path);
    found_.graph.files[index].spellings.push_back(path);
  }
  sortUnique(widenedPath_.unordered);
}

// GCC takes a header for a `#pragma once` file that it has read if bytes and time are the same.
bool InputFinder::isCopyOfListed(const std::string& path) {
  const FileStatus status = files_.status(path);
  return status.isFile() && listedSizes_.contains(status.size) &&
         listedContents_.contains(files_.digest(path).low);
}

InputFile::Kind InputFinder::kindOf(const std::string& path, size_t listedFile) const {
  const bool isInstalled = listedFile > 0 && setup_.folders.ownerOf(path) == Owner::kInstalled;
  return isInstalled ? InputFile::Kind::kInstalled : InputFile::Kind::kProject;
}

void InputFinder::addFile(const std::string& path, InputFile::Kind kind) {
  // A file that is both included and embedded is there twice.
  if (addedPaths_.insert(encode(path, kind == InputFile::Kind::kData)).second)
    found_.inputs.files.push_back({setup_.placeholders.portable(path), kind, files_.digest(path)});
}

void InputFinder::reach(const std::string& path, size_t listedFile) {
  ListedFile& file = listed_[listedFile];
  file.isTraced = true;
  if (isConfigHeader(file.status)) return;
  addFile(path, kindOf(path, listedFile));
  // Links and `..` can give one file in one folder any number of paths.
  const uint64_t folder = files_.status(std::string(parentOf(path))).inode;
  if (followedPlaces_.insert(encode(listedFile, folder)).second)
    pending_.emplace_back(path, listedFile);
}

IncludeGraph::Route InputFinder::routeOf(const HeaderMatch& match, const Request& request) const {
  using Route = IncludeGraph::Route;
  const std::string& folder = match.searchFolder;
  if (folder.empty()) return request.isGuess ? Route::kUnknown : Route::kBesideIncluder;
  if (folder == generated_ || setup_.folders.isUsers(folder))
    return request.isGuess ? Route::kUnknown : Route::kUserFolder;
  return contains(usualPath_.angled, folder) ? Route::kSystemFolder : Route::kUnknown;
}

void InputFinder::lookFor(Request request) {
  FileLookup& lookup = request.lookup;
  lookup.triesEveryIncluder =
      lookup.triesEveryIncluder || setup_.command.searchesBesideEveryIncluder();
  const SearchPath& searchPath = lookup.triesEveryIncluder ? widenedPath_ : usualPath_;
  const auto [answer, isNew] = answers_.try_emplace({lookup.query, lookup.triesEveryIncluder});
  if (isNew) answer->second = search_.find(searchPath, lookup.query);
  if (request.includer != IncludeGraph::kCommandLine) forcedNames_.erase(lookup.query.name);

  const bool isFromInstalled =
      request.includer != IncludeGraph::kCommandLine &&
      kindOf(listed_[request.includer].path, request.includer) == InputFile::Kind::kInstalled;
  const bool onlyAsks =
      request.kind == Include::Kind::kQuery || request.kind == Include::Kind::kEmbed;
  if (onlyAsks && !isFromInstalled) {
    Strings folders = searchPath.all();
    folders.push_back(lookup.query.includerFolder);
    for (const std::string& folder : folders)
      found_.askedPaths.push_back(joinPath(folder, lookup.query.name));
  }
  for (const HeaderMatch& match : answer->second) {
    const FileStatus status = files_.status(match.path);
    const std::optional<size_t> header = listedAs(status);
    const bool isProjectFile = setup_.folders.ownerOf(match.path) == Owner::kProject;
    if (request.kind == Include::Kind::kQuery) {
      if (header) listed_[*header].askedPath = match.path;
    } else if (request.kind == Include::Kind::kEmbed) {
      if (status.isFile()) addFile(match.path, InputFile::Kind::kData);
      if (header) listed_[*header].isTraced = true;
    } else if (header) {
      reach(match.path, *header);
      if (isFromInstalled && isProjectFile && !isConfigHeader(status))
        found_.inputs.readByInstalled = setup_.placeholders.portable(match.path);
    } else if (isCopyOfListed(match.path)) {
      addFile(match.path, isProjectFile ? InputFile::Kind::kSkipped : InputFile::Kind::kData);
    }
    if (!header) continue;
    // clang goes by the folder alone when it lists a file that a query has found.
    const IncludeGraph::Route route = routeOf(match, request);
    const bool hasIncluder = !onlyAsks || route == IncludeGraph::Route::kBesideIncluder;
    found_.graph.edges.push_back(
        {hasIncluder ? request.includer : IncludeGraph::kCommandLine, *header, route});
  }
}

FileIncludes InputFinder::includesOf(const std::string& path) {
  const FileIncludes* known = installed_->find(files_.digest(path));
  return known != nullptr ? *known : FileIncludes(scanner_.scan(path, Owner::kProject));
}

void InputFinder::followIncludes() {
  while (!pending_.empty()) {
    const auto [path, index] = std::move(pending_.back());
    pending_.pop_back();
    const FileIncludes file = includesOf(path);
    const std::string folder(parentOf(path));
    found_.graph.files[index].mayBecomeSystemHeader = file.makesSystemHeader;
    for (const Include& include : file.includes) {
      // A search by #include_next or __has_include_next starts somewhere along the path.
      const bool startsAnywhere = include.kind != Include::Kind::kInclude;
      lookFor({{{include.name, include.isQuoted ? folder : "",
                 startsAnywhere ? kEveryMatch : HeaderQuery::Extent::kFirstMatch},
                include.isInMacro && include.isQuoted},
               index,
               include.kind});
      if (!kWindows && has(include.name, "\\")) lookForBothSpellings(include.name, folder, index);
      if (index == 0 && setup_.command.facts.clangVersion == 0)
        lookForPrecompiledHeader(include.name + ".gch", folder);
    }
  }
}

// clang may take a backslash for a slash, and lists it as one even where it does not.
void InputFinder::lookForBothSpellings(const std::string& name, const std::string& includerFolder,
                                       size_t includer) {
  lookFor({{{name, includerFolder, kEveryMatch}}, includer, Include::Kind::kEmbed});
  lookFor({{{replaceAll(name, "\\", "/"), includerFolder, kEveryMatch}}, includer});
}

// Without being told to, GCC takes one in place of the first header, and clang in place of the
// first that its driver forces.
void InputFinder::lookForPrecompiledHeader(const std::string& name,
                                           const std::string& includerFolder) {
  if (!setup_.compiler->mayTakePrecompiled()) return;
  const HeaderQuery query{name, includerFolder, kEveryMatch};
  const std::vector<HeaderMatch>& matches = answers_[{query, false}] =
      search_.find(usualPath_, query);
  for (const HeaderMatch& match : matches) addPrecompiledHeader(match.path);
}

void InputFinder::addPrecompiledHeader(const std::string& path) {
  const FileStatus status = files_.status(path);
  const Precompiled meaning = setup_.compiler->precompiledAt(status);
  if (meaning == Precompiled::kAccountedFor) return;
  found_.precompiledHeader = path;
  Strings members = {path};
  if (status.isFolder()) {  // The compiler takes whichever of its files fits.
    members.clear();
    for (const FolderEntry& entry : listFolder(joinPath(files_.folder(), path)))
      members.push_back(joinPath(path, entry.name));
  }
  found_.isPrecompiledUnseen |= meaning == Precompiled::kUnseen;
  for (const std::string& member : found_.isPrecompiledUnseen ? Strings() : members) {
    addFile(member, InputFile::Kind::kData);
    // No text shows the file that inline assembly in such a header reads.
    viewFile(joinPath(files_.folder(), member),
             [&](std::string_view bytes) { found_.isPrecompiledUnseen |= has(bytes, ".incbin"); });
  }
}

void InputFinder::followExpandedQueries(const UnitScans& scans) {
  const auto queries = expandQueries(scans.all, setup_.switches.symbols);
  found_.asksUnknownName = !queries;
  for (const Include& query : queries.value_or(std::vector<Include>()))
    lookFor({.lookup = {{query.name, "", kEveryMatch}, query.isQuoted}, .kind = query.kind});
}

void InputFinder::followComputedIncludes(const UnitScans& scans) {
  Strings folders;
  for (const ListedFile& file : listed_) {
    if (!isConfigHeader(file.status) && includesOf(file.path).hasComputedInclude)
      folders.emplace_back(parentOf(file.path));
  }
  if (folders.empty()) return;
  extend(folders, usualPath_.all());
  sortUnique(folders);
  const std::optional<Strings> names = namesMadeOf(
      computedIncludeWords(scans.all, setup_.switches.symbols), folders, setup_.command.folder);
  if (!names) {
    found_.untracedFile = "a computed #include";
    return;
  }
  const SearchPath everywhere{.unordered = std::move(folders)};
  HeaderSearch ownSearch(setup_.command.folder);
  const auto wasRead = [&](const HeaderMatch& match) {
    const FileStatus status = statusOf(joinPath(setup_.command.folder, match.path));
    return listedAs(status) || (listedSizes_.contains(status.size) && isCopyOfListed(match.path));
  };
  for (const std::string& name : *names) {
    if (std::ranges::any_of(ownSearch.find(everywhere, {name}), wasRead))
      lookFor({.lookup = {{name, "", kEveryMatch}, true}, .isGuess = true});
    if (scans.all[0]->includesComputedHeader)
      lookForPrecompiledHeader(name + ".gch", std::string(parentOf(listed_[0].path)));
  }
}

// Looks for the file by what it is called from each folder above it in which a search may start.
void InputFinder::traceByPath(size_t listedFile, bool isGuess) {
  Strings folders = isGuess ? widenedPath_.all() : usualPath_.all();
  extend(folders, setup_.folders.all());
  for (const std::string& path : Strings(found_.graph.files[listedFile].spellings)) {
    for (const std::string& folder : folders) {
      const auto name = folder == "." && !isAbsolute(path) ? path : pathWithin(path, folder);
      if (name)
        lookFor({.lookup = {{std::string(*name), "", kEveryMatch}, isGuess}, .isGuess = isGuess});
    }
  }
}

void InputFinder::noteRealPaths() {
  if (!setup_.command.listsSystemHeadersByRealPath()) return;
  Strings relativeSystemFolders = setup_.folders.searchPath().all();
  std::erase_if(relativeSystemFolders, [&](const std::string& folder) {
    return isAbsolute(folder) || setup_.folders.isUsers(folder);
  });
  if (relativeSystemFolders.empty()) return;
  for (const InputFile& file : found_.inputs.files) {
    const std::string found = setup_.placeholders.located(file.path);
    const std::optional<size_t> index = listedAs(files_.status(found));
    if (!index || *index == 0 || isAbsolute(found)) continue;
    for (const std::string& path : found_.graph.files[*index].spellings) {
      if (isAbsolute(path)) found_.inputs.realFolder = setup_.command.folder;
      const auto startsPath = [&](const std::string& folder) {
        return folder == "." || pathWithin(path, folder);
      };
      if (has(path, "./") && std::ranges::any_of(relativeSystemFolders, startsPath) &&
          !isAbsolute(path))
        found_.inputs.longPaths.push_back(path);
    }
  }
}

void InputFinder::followCommandLine() {
  if (const std::optional<size_t> header = listedAs(configHeader_)) {
    listed_[*header].isTraced = true;
    found_.graph.edges.push_back(
        {IncludeGraph::kCommandLine, *header, IncludeGraph::Route::kBesideIncluder});
  }
  const std::vector<Argument> arguments = setup_.command.allArguments();
  for (const Argument& one : arguments) {
    if (one.role() != Role::kForcedHeader && one.role() != Role::kForcedMacros) continue;
    for (const std::string& name : valuesOf({one}, one.role())) {
      lookFor({{{name, "."}}});
      forcedNames_.insert({name, name + ".gch", name + ".pch"});
      if (contains(one.carriers, "-Xclang")) continue;
      for (const char* ending : {".gch", ".pch"}) lookForPrecompiledHeader(name + ending, ".");
    }
  }
  // The value of a -D or of a switch may be a __has_include.
  std::vector<Include> queries = setup_.definitionScan.includes;
  for (const auto& expansion : setup_.switches.symbols.expansions())
    extend(queries, expansion.scan.includes);
  for (const Include& query : queries)
    lookFor({.lookup = {{query.name, "", kEveryMatch}, true}, .kind = query.kind});
}

// A file that no #include leads to was included by the compiler itself, or by a line that the scan
// could not read. If there may be such lines, they may lead to any of the files.
void InputFinder::traceTheRest(bool mayHaveHiddenLines) {
  for (size_t i = 1; i < listed_.size(); ++i) {
    ListedFile& file = listed_[i];
    if (isConfigHeader(file.status)) continue;
    // A compiler also lists some files that options name. Those are in the setup's key.
    const auto isThisFile = [&](const std::string& path) {
      return files_.status(path) == file.status;
    };
    if (!file.isTraced && std::ranges::any_of(setup_.limits.namedFiles, isThisFile)) continue;
    if (!file.isTraced && !file.askedPath.empty() && !mayHaveHiddenLines) {
      addFile(file.askedPath, InputFile::Kind::kData);
      continue;
    }
    if (!file.isTraced && !mayHaveHiddenLines) traceByPath(i, false);
    if (!file.isTraced || mayHaveHiddenLines) traceByPath(i, true);
    if (!file.isTraced) {
      found_.untracedFile = file.path;
      reach(file.path, i);
    }
    followIncludes();
  }
}

FoundInputs InputFinder::find(const std::string& source, const Strings& listed) && {
  readList(source, listed);
  std::vector<InputFile> listedFiles;
  for (size_t i = 0; i < listed_.size(); ++i) {
    const std::string& path = listed_[i].path;
    if (!isConfigHeader(listed_[i].status))
      listedFiles.push_back({path, kindOf(path, i), files_.digest(path)});
  }
  const UnitScans scans(setup_, listedFiles, scanner_, installedScans_);
  installed_ = scans.installed;

  reach(source, 0);
  followCommandLine();
  followIncludes();
  followExpandedQueries(scans);
  followComputedIncludes(scans);
  followIncludes();
  traceTheRest(scans.isInDoubt());
  noteRealPaths();

  for (const auto& [question, matches] : answers_) {
    FileLookup& lookup =
        found_.inputs.lookups.emplace_back(FileLookup{question.first, question.second});
    if (forcedNames_.contains(lookup.query.name))
      lookup.query.name = setup_.checkout.folders.portable(lookup.query.name);
    lookup.query.includerFolder = setup_.placeholders.portable(lookup.query.includerFolder);
  }
  std::ranges::stable_sort(found_.inputs.lookups, {}, &FileLookup::query);
  return std::move(found_);
}

}  // namespace kflags
