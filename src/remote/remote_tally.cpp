#include "kflags/remote/remote_tally.h"

#include <utility>

#include "kflags/support/files.h"

namespace kflags {
namespace {

constexpr auto kErrorIndex = static_cast<size_t>(RemoteCount::kErrors);

CounterFile remoteCounters(const std::string& cacheFolder) {
  return CounterFile(joinPath(cacheFolder, "kflags-remote-v1"));
}

}  // namespace

void RemoteTally::add(RemoteCount kind, uint64_t count) {
  const std::lock_guard lock(mutex_);
  totals_.at(static_cast<size_t>(kind)) += count;
}

void RemoteTally::addError(const std::string& reason, uint64_t count) {
  const std::lock_guard lock(mutex_);
  totals_[kErrorIndex] += count;
  const auto known = std::ranges::find(errors_, reason, &CounterFile::Count::reason);
  if (known != errors_.end()) {
    known->count += count;
  } else {
    errors_.push_back({std::string(kRemoteCountKeys[kErrorIndex]), count, reason});
  }
}

uint64_t RemoteTally::operator[](RemoteCount kind) const {
  const std::lock_guard lock(mutex_);
  return totals_.at(static_cast<size_t>(kind));
}

std::vector<CounterFile::Count> RemoteTally::errors() const {
  const std::lock_guard lock(mutex_);
  return errors_;
}

void RemoteTally::moveTo(const std::string& cacheFolder) {
  const std::lock_guard lock(mutex_);
  std::vector<CounterFile::Count> counts = std::exchange(errors_, {});
  for (size_t i = 0; i < totals_.size(); ++i) {
    if (i != kErrorIndex && totals_[i] > 0)
      counts.push_back({std::string(kRemoteCountKeys[i]), totals_[i]});
  }
  totals_ = {};
  remoteCounters(cacheFolder).add(counts);
}

void RemoteTally::addCountsOf(const std::string& cacheFolder) {
  for (const CounterFile::Count& one : remoteCounters(cacheFolder).totals()) {
    const size_t index = std::ranges::find(kRemoteCountKeys, one.key) - kRemoteCountKeys.begin();
    if (index == kErrorIndex) {
      addError(one.reason, one.count);
    } else if (index < kRemoteCountKeys.size()) {
      add(static_cast<RemoteCount>(index), one.count);
    }
  }
}

void RemoteTally::clear(const std::string& cacheFolder) { remoteCounters(cacheFolder).clear(); }

}  // namespace kflags
