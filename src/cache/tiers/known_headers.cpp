#include "tiers/known_headers.h"

namespace kflags {

KnownHeaders::KnownHeaders(const CompileSetup& setup, const Inputs& inputs, FileTable& files,
                           HeaderSearch& search)
    : setup_(setup), inputs_(inputs), files_(files), search_(search) {
  for (const InputFile& input : inputs.files) {
    if (!input.isProjectFile()) continue;
    std::string path = setup_.placeholders.located(input.path);
    const FileStatus status = files.status(path);
    byInode_.emplace(status.inode, projectFiles_.size());
    projectFiles_.push_back({&input, std::move(path), status});
  }
}

// Only the name of a computed #include needs a new search.
Strings KnownHeaders::matchesOf(const HeaderQuery& query) {
  const std::string& generated = setup_.switches.folder;
  const HeaderQuery asStored{query.name, setup_.placeholders.portable(query.includerFolder)};
  const auto known = std::ranges::lower_bound(inputs_.lookups, asStored, {}, &FileLookup::query);
  Strings paths;
  if (known != inputs_.lookups.end() && known->query == asStored) {
    for (const std::string& match : known->matches)
      paths.push_back(setup_.placeholders.located(match));
    return paths;
  }
  SearchPath path = setup_.folders.searchPath();
  path.unordered.push_back(generated);
  if (setup_.command.searchesBesideEveryIncluder()) {
    for (const File& file : projectFiles_) path.unordered.emplace_back(parentOf(file.path));
  }
  for (HeaderMatch& match : search_.find(path, query)) paths.push_back(std::move(match.path));
  return paths;
}

// All paths to one file in one folder give the same File, so that `#pragma once` sees one header.
KnownHeaders::File* KnownHeaders::fileAt(const std::string& path) {
  const FileStatus status = files_.status(path);
  const auto folderOf = [&](const std::string& file) {
    return files_.status(std::string(parentOf(file))).inode;
  };
  File* first = nullptr;
  for (auto [index, end] = byInode_.equal_range(status.inode); index != end; ++index) {
    File& file = projectFiles_[index->second];
    if (file.status != status || (file.path != path && folderOf(file.path) != folderOf(path)))
      continue;
    file.wasFound = true;
    if (first == nullptr || &file < first) first = &file;
  }
  return first;
}

FoundHeader KnownHeaders::find(const std::string& includer, const std::string& header) {
  using Kind = FoundHeader::Kind;
  const std::string folder = includer.empty() ? "." : std::string(parentOf(includer));
  const Strings matches =
      matchesOf({header.substr(1, header.size() - 2), header[0] == '"' ? folder : ""});
  const File* own = nullptr;
  bool mayBeInstalled = false;
  for (const std::string& match : matches) {
    if (match == joinPath(setup_.switches.folder, setup_.switches.header))
      return {matches.size() == 1 ? Kind::kConfigHeader : Kind::kAmbiguous, {}, match};
    const bool isInstalled = setup_.folders.ownerOf(match) == Owner::kInstalled;
    const File* file = isInstalled ? nullptr : fileAt(match);
    mayBeInstalled = mayBeInstalled || isInstalled;
    if (file != nullptr && own != nullptr && file != own) return {Kind::kAmbiguous};
    if (file != nullptr) own = file;
  }
  // The walk treats an installed header alike whether or not the compiler read it.
  if (own == nullptr) return {mayBeInstalled ? Kind::kInstalled : Kind::kUnread};
  if (mayBeInstalled || own == projectFiles_.data()) return {Kind::kAmbiguous};
  return {Kind::kProject, own->input->content, own->path};
}

std::string KnownHeaders::missedFile() const {
  for (const File& file : std::span(projectFiles_).subspan(1)) {
    if (file.input->kind == InputFile::Kind::kProject && !file.wasFound) return file.path;
  }
  return {};
}

}  // namespace kflags
