// What `kflags cache` says of the remote cache.
#pragma once

#include "command.h"
#include "kflags/remote/remote_tally.h"

namespace kflags {

class RemoteReport {
 public:
  RemoteReport(const std::string& cacheFolder, size_t queuedUploads);

  void write(JsonWriter& json) const;
  [[nodiscard]] std::string text(Color color) const;  // Empty if no remote cache was ever in use.

 private:
  std::string url_;
  size_t queued_;
  RemoteTally tally_;
};

}  // namespace kflags
