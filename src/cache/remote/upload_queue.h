// The records that wait to be uploaded. Each is a file in the local cache, so a launcher can end as
// soon as it has written one, and an upload can outlast a server that is down.
#pragma once

#include <set>

#include "kflags/cache/store.h"
#include "kflags/support/local_service.h"

namespace kflags {

inline constexpr const char* kUploaderArgument = "--upload-queued-entries";

struct Upload {
  enum class Kind : uint8_t { kUnit, kLink };

  [[nodiscard]] Digest id() const { return digestOf(indexKey, addition); }

  Kind kind = Kind::kUnit;
  Digest indexKey;
  std::string addition;  // An encoded index with one record.
  // A tool has just made its outputs. They replace the server's, which may be damaged.
  bool hasNewOutputs = false;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.indexKey, self.addition, self.hasNewOutputs);
  }
};

// Says that a server has a record, so that a hit need not queue it again. A mark lasts a day, as
// servers drop old entries.
class UploadMark {
 public:
  UploadMark(Store& store, const std::string& url, const Upload& upload);

  [[nodiscard]] bool isSet() const;
  void set() const;

 private:
  Store& store_;
  LocalKey<int64_t> key_;
};

// There is one for each local cache and each helper's endpoint. Safe on any thread.
class UploadQueue {
 public:
  UploadQueue(std::string cacheFolder, const std::string& endpoint);

  // For builds and launchers. An upload is *own* if this object has added it.
  void add(const Upload& upload);
  void ensureUploader();
  [[nodiscard]] size_t ownCount() const { return own_.size(); }
  [[nodiscard]] size_t ownLeft() const;
  [[nodiscard]] std::string problem() const;  // Of an upload since this object was made.
  // These also return once there is a problem. No other thread may be adding.
  void waitForOwn(Deadline deadline);
  void waitForAll();

  // For the uploader, of which only the holder of the lock may take uploads.
  [[nodiscard]] std::optional<FileLock> lockIfFree() const { return FileLock::ifFree(lockPath_); }
  [[nodiscard]] Strings names() const;
  [[nodiscard]] std::optional<Upload> read(const std::string& name) const;
  void remove(const std::string& name) const;
  void reportProblem(const std::string& reason) const;

 private:
  void waitWhile(const std::function<bool()>& isBusy);

  const std::string cacheFolder_;
  const std::string folder_;
  const std::string lockPath_;
  const std::string problemPath_;
  const FileStatus earlierProblem_;
  std::mutex mutex_;
  std::set<std::string> own_;
  Deadline nextStart_;  // An uploader that was just started may not have the lock yet.
};

}  // namespace kflags
