// What `kflags cache` says of the remote cache.
#pragma once

#include "command.h"
#include "kflags/remote/remote_tally.h"

namespace kflags {

class RemoteReport {
 public:
  enum class Counts { kKept, kZeroed };

  // Waits for the cache's queued uploads first, so that they are counted.
  RemoteReport(const std::string& cacheFolder, Counts counts);

  void write(JsonWriter& json) const;
  [[nodiscard]] std::string text(Color color) const;  // Empty if no remote cache was ever in use.

 private:
  std::string url_;
  size_t queued_;
  RemoteTally tally_;
};

// Runs `kflags cache check`, and returns its exit code.
int checkRemoteCache(const Context& context);

}  // namespace kflags
