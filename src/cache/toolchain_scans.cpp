#include "kflags/cache/toolchain_scans.h"

namespace kflags {
namespace {

int gravityOf(const FileScan& scan) {
  if (!scan.wasRead) return 4;
  if (scan.asksComputedHeader || scan.mayHideQuery) return 3;
  return static_cast<int>(scan.doubt);
}

using Headers = std::vector<ToolchainScans::Header>;

// Neither their order nor their spelling counts.
Headers inOrder(Headers headers) {
  std::ranges::sort(headers, {}, [](const auto& header) { return header.content.low; });
  return headers;
}

Digest keyOf(std::string contents, const Headers& ordered) {
  for (const ToolchainScans::Header& header : ordered) encodeTo(contents, header.content);
  return hashOf(contents);
}

}  // namespace

const ToolchainWords& ToolchainScan::words() const {
  std::call_once(wordsOnce_, [&] { words_.emplace(joined_.scan); });
  return *words_;  // NOLINT(bugprone-unchecked-optional-access)
}

ToolchainScan::Joined ToolchainScans::join(const std::vector<Header>& headers) {
  static const FileScan kUnread{.wasRead = false, .doubt = Doubt::kAlways};
  std::vector<const FileScan*> scans;
  std::string culprit;
  int gravest = 0;
  for (const Header& header : headers) {
    const FileScan& scan = scanner_.scan(std::string(header.path), Owner::kToolchain);
    scans.push_back(scan.content == header.content ? &scan : &kUnread);
    if (gravityOf(*scans.back()) <= gravest) continue;
    gravest = gravityOf(*scans.back());
    culprit = header.path;
  }
  return {joinToolchainScans(scans), culprit};
}

std::shared_ptr<const ToolchainScan> ToolchainScans::of(std::vector<Header> headers) {
  constexpr size_t kMostSets = 8;  // One for CUDA's headers takes some 2 MB.
  headers = inOrder(std::move(headers));
  const Digest key = keyOf("toolchain scan", headers);

  std::unique_lock lock(mutex_);
  const auto known = std::find_if(recent_.begin(), recent_.end(),
                                  [&](const auto& entry) { return entry.first == key; });
  if (known != recent_.end()) {
    recent_.splice(recent_.begin(), recent_, known);
    return known->second;
  }
  lock.unlock();
  std::optional<ToolchainScan::Joined> joined = store_.load<ToolchainScan::Joined>(key);
  if (!joined) {
    joined = join(headers);
    if (!joined->scan.wasRead) return std::make_shared<const ToolchainScan>(std::move(*joined));
    store_.put(key, encode(*joined));
  }
  auto scan = std::make_shared<const ToolchainScan>(std::move(*joined));
  lock.lock();
  recent_.emplace_front(key, scan);
  if (recent_.size() > kMostSets) recent_.pop_back();
  return scan;
}

std::optional<ToolchainWords> ToolchainScans::keptWords(const Headers& headers) const {
  return store_.load<ToolchainWords>(keyOf("toolchain words", inOrder(headers)));
}

void ToolchainScans::keepWords(const Headers& headers, const ToolchainWords& words) {
  store_.put(keyOf("toolchain words", inOrder(headers)), encode(words));
}

}  // namespace kflags
