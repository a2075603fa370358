#include "inputs/scan_pool.h"

#include <bit>
#include <utility>

namespace kflags {

ScanPool::ScanPool(Store& store, size_t headerCount)
    : store_(store),
      mostEntries_(3 * std::bit_ceil(std::max<size_t>(headerCount, 128))),
      key_(LocalKey<std::vector<Entry>>::of("scans of installed headers", mostEntries_)),
      entries_(store.load(key_).value_or(std::vector<Entry>())) {}

const FileScan* ScanPool::find(const Digest& content) {
  const auto entry = std::ranges::find(entries_, content, &Entry::content);
  std::optional<FileScan> scan =
      entry != entries_.end() ? decode<FileScan>(entry->scan) : std::nullopt;
  return scan ? &found_.emplace_back(std::move(*scan)) : nullptr;
}

void ScanPool::add(const FileScan& scan) { added_.push_back({scan.content, encode(scan)}); }

void ScanPool::save() {
  if (added_.empty()) return;
  extend(added_, std::move(entries_));
  entries_ = std::exchange(added_, {});
  entries_.resize(std::min(entries_.size(), mostEntries_));
  store_.save(key_, entries_);
}

}  // namespace kflags
