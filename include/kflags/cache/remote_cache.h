// The shareable part of a store, on a server that several machines use.
//
// A job that misses locally fetches its index from the server, searches that as it did its own, and
// fetches the output that it finds. A job never uploads: it queues its record for the uploader,
// which is a process in the background. No failure of the server throws.
#pragma once

#include <unordered_map>

#include "kflags/cache/claims.h"
#include "kflags/cache/store.h"
#include "kflags/remote/remote_server.h"

namespace kflags {

class UploadQueue;
struct LinkIndex;
struct UnitIndex;

// Where a record that a job has used comes from.
enum class RecordSource { kJustMade, kLocalCache, kServer };

// Safe on any thread. `Index` is UnitIndex or LinkIndex.
class RemoteCache {
 public:
  // A launcher is one of many processes of a build, and respects what the earlier ones found out
  // about the server. A whole build tries the server anew.
  enum class User { kBuild, kLauncher };

  RemoteCache(Store& store, User user);  // Reads the variables, and does nothing else.
  ~RemoteCache();

  RemoteCache* ifInUse() { return settings_ ? this : nullptr; }
  [[nodiscard]] bool writes() const;
  [[nodiscard]] std::string uploadUrl() const;  // With no secret. Empty unless it writes.

  // Asks the server at most once for each key.
  template <typename Index>
  std::optional<Index> index(const ShareableKey<Index>& key);

  // For an output that the store lacks, and that took this long to make. The store gets a copy.
  template <typename T>
  std::optional<T> output(const ShareableKey<T>& key, uint64_t milliseconds) {
    const std::optional<std::string> bytes = fetchOutput(key.digest, milliseconds);
    return bytes ? decode<T>(*bytes) : std::nullopt;
  }

  // `addition` is an index with one record. If this cache writes, the server's index gets the
  // record, and the server its outputs.
  template <typename Index>
  void share(const ShareableKey<Index>& key, const Index& addition, RecordSource source);

  // Gives the uploader a short while. Returns whether the server now has all that was shared.
  bool awaitUploads();

  // Each is a line for the user, or empty if there is nothing to say.
  struct Outcome {
    std::string summary;
    std::string problem;  // A process gets at most one.
  };
  Outcome finish();  // Also adds the counts to those that `kflags cache` shows.

 private:
  bool prepare();
  bool hasAnswerFor(const Digest& key);
  RemoteServer::Answer fetch(const Digest& key, uint64_t savedMilliseconds);
  std::optional<std::string> fetchOutput(const Digest& key, uint64_t milliseconds);

  Store& store_;
  const User user_;
  std::optional<RemoteSettings> settings_;
  RemoteTally tally_;
  std::once_flag prepared_;
  std::optional<RemoteServer> server_;
  std::unique_ptr<UploadQueue> uploads_;
  Claims fetching_;
  std::mutex mutex_;
  // Each index that the server has given, as it came. Empty for any entry that it lacks.
  std::unordered_map<std::string, std::string> answers_;
  std::string uploadProblem_;
};

// Waits for the uploads that builds and launchers have queued in this cache, for as long as they go
// well. Returns how many are left.
size_t finishUploads(const std::string& cacheFolder);

// If the arguments are those that start the uploader, does its work and returns its exit code.
std::optional<int> serveAsUploader(const Strings& arguments);

}  // namespace kflags
