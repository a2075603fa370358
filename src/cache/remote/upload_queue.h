// The records that wait to be uploaded. Each is a file in the local cache, so a launcher can end as
// soon as it has written one, and an upload can outlast a server that is down.
#pragma once

#include <set>

#include "kflags/remote/remote_settings.h"
#include "kflags/support/local_socket.h"
#include "remote/upload.h"

namespace kflags {

inline constexpr const char* kUploaderArgument = "--upload-queued-entries";

// There is one for each local cache and each helper's endpoint, so an uploader with bad credentials
// spoils only its own uploads. Safe on any thread.
class UploadQueue {
 public:
  struct Problem {
    std::string reason;      // Empty if there is none.
    bool isStalled = false;  // Nothing gets through. Otherwise the server has refused one upload.

    static auto fields(auto& self) { return std::tie(self.reason, self.isStalled); }
  };

  UploadQueue(std::string cacheFolder, const RemoteSettings& settings, const std::string& endpoint);

  [[nodiscard]] Strings names() const;

  // Takes over what was left for the same URL before a restart, or under other credentials.
  void adoptOldUploads() const;

  // For builds and launchers. An upload is *own* if this object has added it.
  void add(const Upload& upload);
  void ensureUploader();
  [[nodiscard]] size_t ownCount() const { return own_.size(); }
  [[nodiscard]] size_t ownLeft() const;
  [[nodiscard]] Problem problem() const;  // The latest since this object was made.
  // These also return once the uploads are stalled. No other thread may be adding.
  void waitForOwn(Deadline deadline);
  void waitForAll();

  // For the uploader, which has to hold the lock.
  [[nodiscard]] std::optional<FileLock> lockIfFree() const;
  [[nodiscard]] std::optional<Upload> read(const std::string& name) const;
  bool remove(const std::string& name) const;
  void report(const Problem& problem) const;

 private:
  void waitWhile(const std::function<bool()>& isBusy);

  const std::string cacheFolder_;
  const bool writes_;
  const std::string urlHash_;
  const std::string folder_;
  const std::string statePath_;  // The start of the paths of the locks and of the problem.
  const FileStatus earlierProblem_;
  std::mutex mutex_;
  std::set<std::string> own_;
  Deadline nextStart_;  // An uploader that was just started may not have the lock yet.
};

}  // namespace kflags
