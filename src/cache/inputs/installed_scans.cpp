#include "inputs/installed_scans.h"

#include "inputs/scan_pool.h"

namespace kflags {
namespace {

using InstalledHeaders = std::vector<const InputFile*>;

int gravityOf(const FileScan& scan) {
  if (!scan.wasRead) return 4;
  if (scan.asksComputedHeader || scan.mayHideQuery) return 3;
  return static_cast<int>(scan.doubt);
}

// Sorted by content and without repeats, as neither their order nor their paths count.
InstalledHeaders installedAmong(const std::vector<InputFile>& files) {
  InstalledHeaders headers;
  for (const InputFile& file : files) {
    if (file.kind == InputFile::Kind::kInstalled) headers.push_back(&file);
  }
  std::ranges::sort(headers, {}, [](const InputFile* file) { return file->content.low; });
  const auto isSame = [](const InputFile* a, const InputFile* b) {
    return a->content == b->content;
  };
  headers.erase(std::unique(headers.begin(), headers.end(), isSame), headers.end());
  return headers;
}

std::vector<Digest> contentsOf(const InstalledHeaders& headers) {
  std::vector<Digest> contents;
  for (const InputFile* header : headers) contents.push_back(header->content);
  return contents;
}

// `pool` may be null.
InstalledScan scanAll(const InstalledHeaders& headers, Scanner& scanner, ScanPool* pool) {
  static const FileScan kUnread{.wasRead = false, .doubt = Doubt::kAlways};
  InstalledScan all;
  std::vector<const FileScan*> scans;
  int gravest = 0;
  for (const InputFile* header : headers) {
    const FileScan* kept = pool != nullptr ? pool->find(header->content) : nullptr;
    const FileScan& scan = kept != nullptr ? *kept : scanner.scan(header->path, Owner::kInstalled);
    if (pool != nullptr && kept == nullptr && scan.wasRead) pool->add(scan);
    scans.push_back(scan.content == header->content ? &scan : &kUnread);
    if (scans.back() == &scan) all.headers.emplace_back(scan);
    if (gravityOf(*scans.back()) <= gravest) continue;
    gravest = gravityOf(*scans.back());
    all.culprit = header->path;
  }
  all.joined = joinInstalledScans(scans);
  return all;
}

}  // namespace

const FileIncludes* InstalledScan::find(const Digest& content) const {
  const auto found = std::ranges::lower_bound(
      headers, content.low, {}, [](const FileIncludes& header) { return header.content.low; });
  return found != headers.end() && found->content == content ? &*found : nullptr;
}

template <typename T>
std::shared_ptr<const T> InstalledScans::recall(Recent<T>& recent, const LocalKey<T>& key,
                                                const std::function<std::optional<T>()>& make) {
  constexpr size_t kMostSets = 8;  // The scan of CUDA's headers takes some 2 MB.
  std::unique_lock lock(mutex_);
  const auto known = std::ranges::find(recent, key.digest, &Recent<T>::value_type::first);
  if (known != recent.end()) {
    recent.splice(recent.begin(), recent, known);
    return known->second;
  }
  lock.unlock();
  std::optional<T> value = store_.load(key);
  if (!value) {
    value = make();
    if (!value) return nullptr;
    store_.save(key, *value);
  }
  lock.lock();
  recent.emplace_front(key.digest, std::make_shared<const T>(std::move(*value)));
  if (recent.size() > kMostSets) recent.pop_back();
  return recent.front().second;
}

std::shared_ptr<const InstalledScan> InstalledScans::scanOf(const std::vector<InputFile>& files) {
  const InstalledHeaders headers = installedAmong(files);
  InstalledScan made;
  const auto kept = recall<InstalledScan>(
      scans_, LocalKey<InstalledScan>::of("installed scan", contentsOf(headers)), [&] {
        std::optional<ScanPool> pool;
        if (workload_ == Workload::kOneUnit) pool.emplace(store_, headers.size());
        made = scanAll(headers, scanner_, pool ? &*pool : nullptr);
        if (pool) pool->save();
        return made.joined.wasRead ? std::optional(std::move(made)) : std::nullopt;
      });
  return kept ? kept : std::make_shared<const InstalledScan>(std::move(made));
}

std::shared_ptr<const InstalledWords> InstalledScans::wordsOf(const std::vector<InputFile>& files) {
  const auto key =
      LocalKey<InstalledWords>::of("installed words", contentsOf(installedAmong(files)));
  return recall<InstalledWords>(words_, key, [&] {
    const std::shared_ptr<const InstalledScan> scan = scanOf(files);
    return scan->joined.wasRead ? std::optional(InstalledWords(scan->joined)) : std::nullopt;
  });
}

}  // namespace kflags
