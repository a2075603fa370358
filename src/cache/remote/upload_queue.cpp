#include "remote/upload_queue.h"

#include <thread>

#include "store/entry_format.h"

namespace kflags {
namespace {

std::string besideEndpoint(const std::string& endpoint, const std::string& cacheFolder,
                           std::string_view extension) {
  return strf("{}.{}.{}", endpoint, hashOf(realPath(cacheFolder)).hex(16), extension);
}

}  // namespace

UploadMark::UploadMark(Store& store, const std::string& url, const Upload& upload)
    : store_(store), key_(LocalKey<int64_t>::of("uploaded", kShareableVersion, url, upload.id())) {}

bool UploadMark::isSet() const {
  constexpr int64_t kDay = std::chrono::nanoseconds(std::chrono::hours(24)).count();
  return store_.load(key_).value_or(0) > fileClock() - kDay;
}

void UploadMark::set() const { store_.save(key_, fileClock()); }

// The folder is named like the store's own, so its files are trimmed and cleared with those.
UploadQueue::UploadQueue(std::string cacheFolder, const std::string& endpoint)
    : cacheFolder_(std::move(cacheFolder)),
      folder_(
          strf("{}/kflags-v{}-uploads/{}", cacheFolder_, kShareableVersion, fileName(endpoint))),
      lockPath_(besideEndpoint(endpoint, cacheFolder_, strf("uploader-{}", kShareableVersion))),
      problemPath_(besideEndpoint(endpoint, cacheFolder_, "problem")),
      earlierProblem_(statusOf(problemPath_)) {}

void UploadQueue::add(const Upload& upload) {
  const std::string name = upload.id().hex();
  writeFile(joinPath(folder_, name), withChecksum({}, encode(upload)));
  ensureUploader();
  const std::lock_guard lock(mutex_);
  own_.insert(name);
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

std::string UploadQueue::problem() const {
  return statusOf(problemPath_) != earlierProblem_ ? tryReadFile(problemPath_).value_or("") : "";
}

void UploadQueue::waitWhile(const std::function<bool()>& isBusy) {
  while (isBusy() && problem().empty() && Problems().attempt([&] { ensureUploader(); })) {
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

Strings UploadQueue::names() const {
  Strings found;
  for (FolderEntry& file : listFolder(folder_)) {
    if (extensionOf(file.name).empty()) found.push_back(std::move(file.name));
  }
  return found;
}

std::optional<Upload> UploadQueue::read(const std::string& name) const {
  return decode<Upload>(
      withoutChecksum({}, tryReadFile(joinPath(folder_, name)).value_or("")).value_or(""));
}

void UploadQueue::remove(const std::string& name) const { removeEmpty(joinPath(folder_, name)); }

void UploadQueue::reportProblem(const std::string& reason) const {
  Problems().attempt([&] { writeFile(problemPath_, reason); });
}

}  // namespace kflags
