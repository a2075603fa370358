// Writes, stages and publishes the files of a variant's folder, and keeps the folder's history
// file.
#include "outputs.h"

#include "kflags/emit/stamp.h"
#include "kflags/project/generated_folder.h"
#include "state_file.h"

namespace kflags {
namespace {

// The name carries the format's version.
constexpr std::string_view kHistoryFile = ".build/.history-3";
// Names the files that cannot show who built them, one a line. It outlives the `.build` folder.
constexpr std::string_view kUnstampedList = ".kflags-files";
constexpr std::string_view kStagingFolder = ".build/.staged";

struct History {
  std::vector<HashedFile> files;
  Strings tracedNames;
  std::vector<CompileTrace> traces;
  std::vector<Outputs::Loader> loaders;

  static auto fields(auto& self) {
    return std::tie(self.files, self.tracedNames, self.traces, self.loaders);
  }
};

// For a file that the history does not name, as after a build that was killed.
bool looksBuilt(std::string_view name, std::string_view bytes) {
  if (name.starts_with(".build/") || bytes.empty()) return true;
  if (name != "compile_commands.json") return has(bytes, joined(kStampMarker, "{\"version\""));
  return trim(bytes) == "[]" || (has(bytes, "\"arguments\": [") && has(bytes, "/.build/"));
}

}  // namespace

Outputs::Outputs(std::string folder) : folder_(std::move(folder)) {
  auto history = loadState<History>(joinPath(folder_, kHistoryFile));
  for (const HashedFile& file : history.files) entries_[file.path].file = file;
  for (size_t i = 0; i < history.traces.size(); ++i)
    traces_[history.tracedNames[i]] = std::move(history.traces[i]);
  for (const Loader& loader : history.loaders) loaders_[loader.name] = loader;
  const std::string list = tryReadFile(joinPath(folder_, kUnstampedList)).value_or("");
  for (const std::string_view name : split(list, '\n')) unstamped_.emplace(name);
}

Outputs::~Outputs() {
  if (!staged_.empty()) removeAll(joinPath(folder_, kStagingFolder));
}

Digest Outputs::contentOf(const std::string& name) {
  const std::string path = joinPath(folder_, name);
  HashedFile file{name, statusOf(path), {}};
  if (!file.status.isFile()) return {};
  std::unique_lock lock(mutex_);
  if (const auto known = entries_.find(name);
      known != entries_.end() && known->second.file.status == file.status) {
    return known->second.file.digest;
  }
  bool isOwn = entries_.contains(name) || unstamped_.contains(name);
  lock.unlock();
  const auto read = [&](std::string_view bytes) {
    file.digest = hashOf(bytes);
    isOwn = isOwn || looksBuilt(name, bytes);
  };
  if (!viewFile(path, read)) return {};
  lock.lock();
  if (isOwn) entries_[name].file = file;
  return file.digest;
}

void Outputs::refuseForeignFile(const std::string& name) {
  const std::string path = joinPath(folder_, name);
  const std::lock_guard lock(mutex_);
  if (!name.starts_with(".build/") && !entries_.contains(name) && linkStatusOf(path).exists() &&
      !statusOf(path).isFolder())
    throw Error(foreignFileError(path, "--out"));
}

void Outputs::listIfUnstamped(const std::string& name, std::string_view bytes) {
  if (looksBuilt(name, bytes)) return;
  const std::lock_guard lock(mutex_);
  if (!unstamped_.insert(name).second) return;
  makeFolders(folder_);
  appendToFile(joinPath(folder_, kUnstampedList), name + "\n");
}

void Outputs::keep(const std::string& name, const Digest& content) {
  const FileStatus status = statusOf(joinPath(folder_, name));
  const std::lock_guard lock(mutex_);
  entries_[name] = {{name, status, content}, true};
}

void Outputs::write(const std::string& name, std::string_view bytes) {
  const Digest content = hashOf(bytes);
  if (contentOf(name) != content) {
    refuseForeignFile(name);
    listIfUnstamped(name, bytes);
    writeFile(joinPath(folder_, name), bytes);
  }
  keep(name, content);
}

std::string Outputs::stagedPath(const std::string& name) const {
  return strf("{}/{}/{}", folder_, kStagingFolder, name);
}

void Outputs::stage(const std::string& name, std::string_view bytes, FileMode mode) {
  const Digest content = hashOf(bytes);
  if (contentOf(name) == content) return keep(name, content);
  refuseForeignFile(name);
  listIfUnstamped(name, bytes);
  writeFile(stagedPath(name), bytes, mode);
  const std::lock_guard lock(mutex_);
  staged_[name] = content;
}

std::string Outputs::pathOf(const std::string& name) {
  const std::lock_guard lock(mutex_);
  return staged_.contains(name) ? stagedPath(name) : joinPath(folder_, name);
}

void Outputs::record(Loader loader) {
  const std::lock_guard lock(mutex_);
  stagedLoaders_.push_back(std::move(loader));
}

Strings Outputs::publish(const Digest& values) {
  for (const Loader& loader : stagedLoaders_) loaders_[loader.name] = loader;
  Strings removed;
  for (const auto& [name, loader] : loaders_) {
    const auto isReplaced = [&](const std::string& library) { return staged_.contains(library); };
    const std::string path = joinPath(folder_, name);
    if (loader.values != values && std::ranges::any_of(loader.libraries, isReplaced) &&
        statusOf(path).exists()) {
      removeEmpty(path);
      removed.push_back(name);
    }
  }
  // Failures that can be foreseen must come before the first file is replaced.
  for (const auto& [name, content] : staged_) {
    const std::string path = joinPath(folder_, name);
    makeFolders(std::string(parentOf(path)));
    if (statusOf(path).isFolder()) throw Error(strf("cannot write {}: it is a folder", path));
  }
  for (const auto& [name, content] : staged_) {
    moveFile(stagedPath(name), joinPath(folder_, name));
    keep(name, content);
  }
  return removed;
}

std::optional<CompileTrace> Outputs::traceOf(const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto found = traces_.find(name);
  return found != traces_.end() ? std::optional(found->second) : std::nullopt;
}

void Outputs::record(const std::string& name, CompileTrace trace) {
  const std::lock_guard lock(mutex_);
  traces_[name] = std::move(trace);
}

void Outputs::removeLeftovers() {
  std::erase_if(entries_, [&](const auto& named) {
    const auto& [name, entry] = named;
    if (entry.isCurrent) return false;
    const std::string path = joinPath(folder_, name);
    if (statusOf(path) == entry.file.status) removeEmpty(path);
    traces_.erase(name);
    loaders_.erase(name);
    return true;
  });
}

void Outputs::save() {
  History history;
  for (const auto& [name, entry] : entries_) history.files.push_back(entry.file);
  for (const auto& [name, trace] : traces_) {
    history.tracedNames.push_back(name);
    history.traces.push_back(trace);
  }
  for (const auto& [name, loader] : loaders_) history.loaders.push_back(loader);
  saveState(joinPath(folder_, kHistoryFile), history);
}

std::vector<WatchedFile> Outputs::currentFiles() {
  std::vector<WatchedFile> files;
  for (const auto& [name, entry] : entries_) {
    if (entry.isCurrent) files.push_back({joinPath(folder_, name), entry.file.status});
  }
  return files;
}

}  // namespace kflags
