#include "header_finder.h"

namespace kflags {

HeaderFinder::HeaderFinder(const CompileSetup& setup, const Inputs& inputs, InputStore& store)
    : setup_(setup), store_(store) {
  for (const std::string& folder :
       setup.command.searchesBesideEveryIncluder() ? inputs.folders : setup.searchFolders)
    folders_.push_back(InputStore::located(folder, setup.switches.folder));
  addOnce(folders_, setup.switches.folder);
}

void HeaderFinder::add(const std::string& path, const Digest& content, Owner owner) {
  files_.push_back({path, store_.files().status(path), content, owner});
  places_.emplace(files_.back().status.inode, files_.size() - 1);
}

FoundHeader HeaderFinder::choose(const Strings& candidates) {
  using Kind = FoundHeader::Kind;
  File* own = nullptr;
  bool mayBeToolchains = false;
  for (const std::string& candidate : candidates) {
    if (candidate == joinPath(setup_.switches.folder, setup_.switches.header))
      return {candidates.size() == 1 ? Kind::kConfigHeader : Kind::kAmbiguous, {}, candidate};
    const FileStatus status = store_.files().status(candidate);
    for (auto [place, end] = places_.equal_range(status.inode); place != end; ++place) {
      File& file = files_[place->second];
      if (file.status != status) continue;
      mayBeToolchains = mayBeToolchains || file.owner == Owner::kToolchain;
      if (file.owner == Owner::kToolchain) continue;
      if (own != nullptr && own != &file) return {Kind::kAmbiguous};
      own = &file;
    }
  }
  if (own == nullptr) {
    // The walk treats a toolchain header alike whether it was read or not.
    const auto isToolchains = [&](const std::string& path) {
      return setup_.ownerOf(path) == Owner::kToolchain;
    };
    return {mayBeToolchains || std::ranges::any_of(candidates, isToolchains) ? Kind::kToolchain
                                                                             : Kind::kUnread};
  }
  if (mayBeToolchains || own == files_.data()) return {Kind::kAmbiguous};
  own->wasFound = true;
  return {Kind::kProject, own->content, own->path};
}

FoundHeader HeaderFinder::find(const std::string& includer, const std::string& header) {
  const Strings name = {header.substr(1, header.size() - 2)};
  const std::string beside = includer.empty() ? "." : std::string(parentOf(includer));
  Strings candidates = header[0] == '"' ? store_.existing({beside}, name) : Strings();
  if (candidates.empty()) candidates = store_.existing(folders_, name);
  return choose(candidates);
}

std::string HeaderFinder::missedFile() const {
  for (const File& file : std::span(files_).subspan(1)) {
    if (file.owner == Owner::kProject && !file.wasFound) return file.path;
  }
  return {};
}

}  // namespace kflags
