// What became of the requests to the remote cache, for one local cache.
#pragma once

#include <array>
#include <mutex>

#include "kflags/support/counter_file.h"

namespace kflags {

enum class RemoteCount {
  kHits,     // Outputs that were fetched.
  kMisses,   // Outputs that were made here, as the server had none that fits.
  kUploads,  // Records that were added to the server's indexes.
  kErrors,
  kSkipped,  // Requests that were not sent, as the server had just failed.
  kRequests,
  kBytesReceived,
  kBytesSent,
};

// The names in the counter file and in JSON, in the order of RemoteCount.
inline constexpr std::array<std::string_view, 8> kRemoteCountKeys = {
    "hits", "misses", "uploads", "errors", "skipped", "requests", "bytes_received", "bytes_sent"};

// Safe on any thread.
class RemoteTally {
 public:
  void add(RemoteCount kind, uint64_t count = 1);
  void addError(const std::string& reason, uint64_t count = 1);

  [[nodiscard]] uint64_t operator[](RemoteCount kind) const;
  [[nodiscard]] std::vector<CounterFile::Count> errors() const;  // In the order of their adding.

  // Adds these counts to those of the cache, and starts again from zero. Never throws.
  void moveTo(const std::string& cacheFolder);
  // Adds the cache's counts to these, with the most frequent error first.
  void addCountsOf(const std::string& cacheFolder);
  static void clear(const std::string& cacheFolder);

 private:
  mutable std::mutex mutex_;
  std::array<uint64_t, kRemoteCountKeys.size()> totals_ = {};
  std::vector<CounterFile::Count> errors_;
};

}  // namespace kflags
