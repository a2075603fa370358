#include "kflags/cache/remote_cache.h"

#include <utility>

#include "kflags/support/sizes.h"
#include "link_index.h"
#include "remote/remote_entries.h"
#include "remote/upload_queue.h"
#include "unit/unit_index.h"

namespace kflags {
namespace {

constexpr std::chrono::seconds kLongestUploadWait{2};

// What happens once in a process, though a sweep makes one RemoteCache after another.
std::once_flag triedServerAnew;
bool hasWaitedForUploadsInVain = false;
bool hasToldOfProblem = false;

}  // namespace

RemoteCache::RemoteCache(Store& store, User user) : store_(store), user_(user) {
  try {
    settings_ = RemoteSettings::fromEnvironment();
  } catch (const Error& failure) {
    tally_.addError(failure.what());
  }
}

RemoteCache::~RemoteCache() = default;

bool RemoteCache::writes() const { return settings_ && settings_->writes && store_.isWritable(); }

std::string RemoteCache::uploadUrl() const {
  return settings_ && writes() ? settings_->shownUrl() : "";
}

// Returns false if there is no way to the server.
bool RemoteCache::prepare() {
  std::call_once(prepared_, [&] {
    try {
      server_.emplace(settings_.value(), tally_);
      uploads_ =
          std::make_unique<UploadQueue>(store_.folder(), *settings_, server_->helper.endpoint());
      if (user_ == User::kBuild) std::call_once(triedServerAnew, [&] { server_->health.forget(); });
    } catch (const Error& failure) {
      tally_.addError(failure.what());
    }
  });
  return uploads_ != nullptr;
}

RemoteServer::Answer RemoteCache::fetch(const Digest& key, uint64_t savedMilliseconds) {
  constexpr uint64_t kLongestTrustedTime = 60'000;
  if (!prepare()) return {};
  RemoteServer::Answer answer = server_->fetch(
      remoteKey(key), std::chrono::milliseconds(std::min(savedMilliseconds, kLongestTrustedTime)));
  if (answer.isFromServer) return answer;
  const std::optional<ServerHealth::Pause> pause = server_->health.pause();
  if (pause && pause->needsProbe && store_.isWritable())
    Problems().attempt([&] { uploads_->ensureUploader(); });
  return answer;
}

bool RemoteCache::hasAnswerFor(const Digest& key) {
  const std::lock_guard lock(mutex_);
  return answers_.contains(encode(key));
}

template <typename Index>
std::optional<Index> RemoteCache::index(const ShareableKey<Index>& key) {
  const std::shared_ptr<void> claim = fetching_.claim(key.digest);
  std::unique_lock lock(mutex_);
  if (const auto known = answers_.find(encode(key.digest)); known != answers_.end()) {
    std::string entry = known->second;
    lock.unlock();
    return indexIn<Index>(key.digest, std::move(entry));
  }
  lock.unlock();
  RemoteServer::Answer answer = fetch(key.digest, 0);
  if (!answer.isFromServer) return std::nullopt;
  std::optional<Index> fetched = indexIn<Index>(key.digest, answer.value.value_or(""));
  if (answer.value && !fetched) tally_.addError(kDamagedEntry);
  lock.lock();
  answers_[encode(key.digest)] = fetched ? std::move(answer.value).value_or("") : "";
  return fetched;
}

std::optional<std::string> RemoteCache::fetchOutput(const Digest& key, uint64_t milliseconds) {
  const std::shared_ptr<void> claim = fetching_.claim(key);
  // Another variant's job may have asked in the meantime.
  if (const std::optional<std::string> entry = store_.loadPacked(key))
    return unpackedEntry(key, *entry);
  if (hasAnswerFor(key)) return std::nullopt;
  const RemoteServer::Answer answer = fetch(key, milliseconds);
  std::optional<std::string> bytes = outputIn(key, answer.value.value_or(""));
  if (answer.value && bytes) {
    store_.savePacked(key, *answer.value);
    if (writes()) UploadMark(store_, uploadUrl(), key).set();
    tally_.add(RemoteCount::kHits);
  } else if (answer.isFromServer) {
    if (answer.value) tally_.addError(kDamagedEntry);
    const std::lock_guard lock(mutex_);
    answers_[encode(key)] = "";
  }
  return bytes;
}

template <typename Index>
void RemoteCache::share(const ShareableKey<Index>& key, const Index& addition,
                        RecordSource source) {
  if (source == RecordSource::kJustMade) tally_.add(RemoteCount::kMisses);
  if (!writes()) return;
  const Upload upload{std::is_same_v<Index, UnitIndex> ? Upload::Kind::kUnit : Upload::Kind::kLink,
                      key.digest, encode(addition), source == RecordSource::kJustMade};
  const UploadMark mark(store_, uploadUrl(), upload.id());
  if (source == RecordSource::kServer) return mark.set();
  if ((source == RecordSource::kLocalCache && mark.isSet()) || !prepare()) return;
  try {
    uploads_->add(upload);
  } catch (const Error& failure) {
    tally_.addError(strf("an upload cannot be queued: {}", failure.what()));
  }
}

template std::optional<UnitIndex> RemoteCache::index(const ShareableKey<UnitIndex>&);
template std::optional<LinkIndex> RemoteCache::index(const ShareableKey<LinkIndex>&);
template void RemoteCache::share(const ShareableKey<UnitIndex>&, const UnitIndex&, RecordSource);
template void RemoteCache::share(const ShareableKey<LinkIndex>&, const LinkIndex&, RecordSource);

bool RemoteCache::awaitUploads() {
  if (!writes()) return true;
  if (!uploads_) return tally_.errors().empty();
  // A build that has lost time to this server does not wait for it again.
  const std::optional<ServerHealth::Pause> pause = server_->health.pause();
  if (!hasWaitedForUploadsInVain && !(pause && pause->needsProbe) &&
      tally_[RemoteCount::kSkipped] == 0)
    uploads_->waitForOwn(deadlineIn(kLongestUploadWait));
  uploadProblem_ = uploads_->problem().reason;
  const bool areSomeLeft = uploads_->ownLeft() > 0;
  hasWaitedForUploadsInVain = hasWaitedForUploadsInVain || areSomeLeft;
  return !areSomeLeft && uploadProblem_.empty() && tally_.errors().empty();
}

RemoteCache::Outcome RemoteCache::finish() {
  Strings parts;
  if (const uint64_t hits = tally_[RemoteCount::kHits]; hits > 0) {
    parts.push_back(strf("fetched {} ({})", counted(hits, "output"),
                         shownSize(tally_[RemoteCount::kBytesReceived])));
  }
  const size_t left = uploads_ ? uploads_->ownLeft() : 0;
  const size_t sent = uploads_ ? uploads_->ownCount() - left : 0;
  if (sent > 0 && uploadProblem_.empty()) parts.push_back(strf("shared {}", sent));
  if (left > 0) parts.push_back(strf("{} queued for upload", left));

  const std::vector<CounterFile::Count> errors = tally_.errors();
  std::string problem = errors.empty() ? uploadProblem_ : errors[0].reason;
  const std::optional<ServerHealth::Pause> pause =
      server_ && tally_[RemoteCount::kSkipped] > 0 ? server_->health.pause() : std::nullopt;
  if (pause && problem.empty()) problem = pause->reason;
  Outcome outcome;
  if (!parts.empty()) outcome.summary = "remote cache: " + join(parts, ", ");
  if (!problem.empty() && !std::exchange(hasToldOfProblem, true))
    outcome.problem = "the remote cache has a problem: " + problem;
  if (store_.isWritable()) tally_.moveTo(store_.folder());
  return outcome;
}

size_t finishUploads(const std::string& cacheFolder) {
  size_t left = 0;
  Problems().attempt([&] {
    const std::optional<RemoteSettings> settings = RemoteSettings::fromEnvironment();
    if (!settings) return;
    UploadQueue queue(cacheFolder, *settings, HelperClient(*settings).endpoint());
    queue.adoptOldUploads();
    queue.waitForAll();
    left = queue.names().size();
  });
  return left;
}

}  // namespace kflags
