#include "remote/upload_queue.h"

#include <thread>

namespace kflags {
namespace {

// Leaves out the files that are still being written.
Strings uploadsIn(const std::string& folder) {
  Strings found;
  for (FolderEntry& file : listFolder(folder)) {
    if (extensionOf(file.name).empty()) found.push_back(std::move(file.name));
  }
  return found;
}

}  // namespace

// The folder is named like the store's own, so its files are trimmed and cleared with those.
UploadQueue::UploadQueue(std::string cacheFolder, const RemoteSettings& settings,
                         const std::string& endpoint)
    : cacheFolder_(std::move(cacheFolder)),
      writes_(settings.writes),
      urlHash_(hashOf(settings.shownUrl()).hex(16)),
      folder_(strf("{}/kflags-v{}-uploads/{}-{}", cacheFolder_, kShareableVersion, urlHash_,
                   fileName(endpoint))),
      statePath_(
          strf("{}.{}", endpoint, digestOf(realPath(cacheFolder_), kShareableVersion).hex(16))),
      earlierProblem_(statusOf(statePath_ + ".problem")) {}

Strings UploadQueue::names() const { return uploadsIn(folder_); }

void UploadQueue::adoptOldUploads() const {
  // A newer upload may still have an uploader of its own.
  constexpr int64_t kLeastAge = std::chrono::nanoseconds(std::chrono::seconds(30)).count();
  const std::string parent(parentOf(folder_));
  for (const FolderEntry& queue : listFolder(parent)) {
    const std::string other = joinPath(parent, queue.name);
    if (!writes_ || other == folder_ || !queue.name.starts_with(urlHash_)) continue;
    for (const std::string& name : uploadsIn(other)) {
      if (statusOf(joinPath(other, name)).modified > fileClock() - kLeastAge) continue;
      Problems().attempt([&] {
        makeFolders(folder_);
        moveFile(joinPath(other, name), joinPath(folder_, name));
      });
    }
    if (statusOf(other).modified < fileClock() - kLeastAge) removeEmpty(other);
  }
}

void UploadQueue::add(const Upload& upload) {
  const std::string name = upload.id().hex();
  writeFile(joinPath(folder_, name), withChecksum({}, encode(upload)));
  ensureUploader();
  const std::lock_guard lock(mutex_);
  own_.insert(name);
}

// A reader's background process only probes the server, and must not keep a writer's out.
std::optional<FileLock> UploadQueue::lockIfFree() const {
  return FileLock::ifFree(statePath_ + (writes_ ? ".writer" : ".reader"));
}

void UploadQueue::ensureUploader() {
  const std::lock_guard lock(mutex_);
  if (!hasPassed(nextStart_) || !lockIfFree()) return;
  nextStart_ = deadlineIn(std::chrono::milliseconds(500));
  static_cast<void>(DetachedProcess({{ownExecutable(), kUploaderArgument, cacheFolder_}}));
}

size_t UploadQueue::ownLeft() const {
  if (own_.empty()) return 0;
  return std::ranges::count_if(names(), [&](const std::string& one) { return own_.contains(one); });
}

UploadQueue::Problem UploadQueue::problem() const {
  const std::string path = statePath_ + ".problem";
  if (statusOf(path) == earlierProblem_) return {};
  return decode<Problem>(tryReadFile(path).value_or("")).value_or(Problem());
}

void UploadQueue::waitWhile(const std::function<bool()>& isBusy) {
  const auto hasUploader = [&] {
    return writes_ ? Problems().attempt([&] { ensureUploader(); })
                   : !FileLock::ifFree(statePath_ + ".writer");
  };
  while (isBusy() && !problem().isStalled && hasUploader()) {
    throwIfInterrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

void UploadQueue::waitForOwn(Deadline deadline) {
  waitWhile([&] { return ownLeft() > 0 && !hasPassed(deadline); });
}

void UploadQueue::waitForAll() {
  constexpr std::chrono::minutes kLongestUpload{5};
  Deadline deadline;
  Strings before;
  waitWhile([&] {
    if (Strings now = names(); now != before) {
      before = std::move(now);
      deadline = deadlineIn(kLongestUpload);
    }
    return !before.empty() && !hasPassed(deadline);
  });
}

std::optional<Upload> UploadQueue::read(const std::string& name) const {
  return decode<Upload>(
      withoutChecksum({}, tryReadFile(joinPath(folder_, name)).value_or("")).value_or(""));
}

bool UploadQueue::remove(const std::string& name) const {
  const std::string path = joinPath(folder_, name);
  const FileStatus before = statusOf(path);
  removeEmpty(path);
  return !before.exists() || statusOf(path) != before;
}

void UploadQueue::report(const Problem& problem) const {
  Problems().attempt([&] { writeFile(statePath_ + ".problem", encode(problem)); });
}

}  // namespace kflags
