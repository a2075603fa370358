// The process that works for a remote cache in the background. It empties the queue of uploads, and
// finds out when a server that has failed is well again.
#include <map>
#include <thread>

#include "kflags/cache/remote_cache.h"
#include "kflags/support/parallel.h"
#include "link_index.h"
#include "remote/remote_entries.h"
#include "remote/upload_queue.h"
#include "unit/unit_index.h"

namespace kflags {
namespace {

// It outlasts most compiles, so that the launchers of a build start few uploaders.
constexpr std::chrono::seconds kUploaderIdleTime{10};
constexpr std::chrono::seconds kRetryInterval{1};
constexpr size_t kLargestBatch = 256;
constexpr unsigned kParallelUploads = 16;

class Uploader {
 public:
  Uploader(const std::string& cacheFolder, const RemoteSettings& settings)
      : settings_(settings),
        store_(cacheFolder),
        server_(settings, tally_),
        queue_(cacheFolder, settings, server_.helper.endpoint()) {}

  // A process that queues an upload starts no uploader while the lock is held, so the queue needs
  // one more look after the lock is released.
  void run() {
    while (std::optional<FileLock> lock = queue_.lockIfFree()) {
      queue_.adoptOldUploads();
      const bool wentWell = workUntilIdle();
      lock.reset();
      if (!wentWell || !settings_.writes || queue_.names().empty()) return;
    }
  }

 private:
  // Uploads that add to one index go together, or each would overwrite the other's record.
  using Group = std::map<std::string, Upload>;  // By their names in the queue.

  // Returns false if it ends with uploads that it could not send.
  bool workUntilIdle() {
    Deadline end = deadlineIn(kUploaderIdleTime);
    Deadline nextProbe;
    bool isFailing = false;
    while (!hasPassed(end) && statusOf(store_.folder()).exists()) {
      if (hasPassed(nextProbe)) {
        server_.probe();
        nextProbe = deadlineIn(kRetryInterval);
      }
      const std::vector<Group> batch = settings_.writes ? nextBatch() : std::vector<Group>();
      isFailing = !batch.empty() && !sendAll(batch);
      if (batch.empty() || isFailing) {
        std::this_thread::sleep_for(isFailing ? kRetryInterval : std::chrono::milliseconds(10));
      } else {
        end = deadlineIn(kUploaderIdleTime);
      }
    }
    return !isFailing;
  }

  std::vector<Group> nextBatch() {
    std::map<std::string, Group> byIndex;
    for (const std::string& name : queue_.names()) {
      if (byIndex.size() == kLargestBatch) break;
      if (std::optional<Upload> upload = queue_.read(name)) {
        byIndex[encode(upload->indexKey)].emplace(name, *upload);
      } else {
        queue_.remove(name);
      }
    }
    std::vector<Group> batch;
    batch.reserve(byIndex.size());
    for (auto& [key, group] : byIndex) batch.push_back(std::move(group));
    return batch;
  }

  // Returns false as soon as the uploads are stalled.
  bool sendAll(const std::vector<Group>& batch) {
    std::atomic<bool> isStalled = false;
    parallelFor(batch.size(), kParallelUploads, [&](size_t i) {
      if (!isStalled && !settle(batch[i])) isStalled = true;
    });
    return !isStalled;
  }

  // Returns whether the group has left the queue: for the server, or as the server has refused it.
  bool settle(const Group& group) {
    const Upload& first = group.begin()->second;
    const Deadline promptly = deadlineIn(kMostLostTime);
    UploadQueue::Problem problem;
    try {
      first.kind == Upload::Kind::kUnit ? send<UnitIndex>(group) : send<LinkIndex>(group);
    } catch (const Error& failure) {
      problem.reason = failure.what();
      tally_.addError(problem.reason);
      // A server that fails promptly and can be read has refused these very entries, and would do
      // so again.
      problem.isStalled =
          hasPassed(promptly) || !Problems().attempt([&] { server_.get(unusedKey()); });
    }
    if (!statusOf(store_.folder()).exists()) return false;
    // Whoever waits for the queue reads the counts next.
    tally_.moveTo(store_.folder());
    if (!problem.reason.empty()) queue_.report(problem);
    return !problem.isStalled && std::ranges::all_of(group, [&](const auto& named) {
      return queue_.remove(named.first);
    });
  }

  // The outputs go first, so that no index names one that the server lacks. The protocol cannot
  // replace an entry only if it is unchanged, so the index is read at the last moment.
  template <typename Index>
  void send(const Group& group) {
    std::vector<Index> additions;
    std::vector<UploadMark> marks;
    for (const auto& [name, upload] : group) {
      std::optional<Index> addition = decode<Index>(upload.addition);
      if (!addition || !sendOutputs(addition->outputKeys(), upload.hasNewOutputs)) continue;
      additions.push_back(std::move(*addition));
      marks.emplace_back(store_, settings_.shownUrl(), upload.id());
    }
    const Digest& key = group.begin()->second.indexKey;
    Index index = indexIn<Index>(key, server_.get(remoteKey(key)).value_or("")).value_or(Index());
    std::erase_if(additions, [&](const Index& addition) { return index.hasAllOf(addition); });
    for (const Index& addition : additions) index.add(addition);
    if (!additions.empty()) server_.put(remoteKey(key), packedEntry(key, encode(index)));
    tally_.add(RemoteCount::kUploads, additions.size());
    for (const UploadMark& mark : marks) mark.set();
  }

  // An output that is not new may be on the server already, but damaged. Returns false if the local
  // cache has lost one, or one is too large.
  bool sendOutputs(const std::vector<Digest>& keys, bool areNew) {
    return std::ranges::all_of(keys, [&](const Digest& key) {
      const UploadMark mark(store_, settings_.shownUrl(), key);
      if (!areNew && mark.isSet()) return true;
      const std::optional<std::string> entry = store_.loadPacked(key);
      if (!entry) return false;
      if (entry->size() > kLargestRemoteValue) {
        tally_.addError("an output is too large to be shared");
        return false;
      }
      if (areNew || server_.get(remoteKey(key), entry->size()) != entry)
        server_.put(remoteKey(key), *entry);
      mark.set();
      return true;
    });
  }

  const RemoteSettings settings_;
  Store store_;
  RemoteTally tally_;
  RemoteServer server_;
  UploadQueue queue_;
};

}  // namespace

std::optional<int> serveAsUploader(const Strings& arguments) {
  if (arguments.size() != 2 || arguments[0] != kUploaderArgument) return std::nullopt;
  if (const std::optional<RemoteSettings> settings = RemoteSettings::fromEnvironment())
    Uploader(arguments[1], *settings).run();
  return 0;
}

}  // namespace kflags
