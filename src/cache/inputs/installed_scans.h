// The scans of the compiler's, the toolkit's and the system's headers. Most units read the same few
// sets of these, so each set is scanned once and kept in the store. Safe on any thread.
#pragma once

#include <list>

#include "kflags/cache/inputs.h"
#include "kflags/cache/store.h"
#include "kflags/cache/unit_cache.h"
#include "kflags/scan/installed_words.h"

namespace kflags {

// What one file has to do with the search for headers.
struct FileIncludes {
  FileIncludes() = default;
  explicit FileIncludes(const FileScan& scan)
      : content(scan.content),
        includes(scan.includes),
        hasComputedInclude(scan.includesComputedHeader),
        makesSystemHeader(scan.makesSystemHeader) {}

  Digest content;
  std::vector<Include> includes;
  bool hasComputedInclude = false;
  bool makesSystemHeader = false;

  static auto fields(auto& self) {
    return std::tie(self.content, self.includes, self.hasComputedInclude, self.makesSystemHeader);
  }
};

struct InstalledScan {
  FileScan joined;      // The union of the headers' scans.
  std::string culprit;  // The header that limits reuse the most, if any does.
  std::vector<FileIncludes> headers;

  [[nodiscard]] const FileIncludes* find(const Digest& content) const;  // Null if there is none.
  static auto fields(auto& self) { return std::tie(self.joined, self.culprit, self.headers); }
};

class InstalledScans {
 public:
  InstalledScans(Store& store, Scanner& scanner, Workload workload)
      : store_(store), scanner_(scanner), workload_(workload) {}

  // Of the installed headers among the files. One that has other content by now counts as unread.
  std::shared_ptr<const InstalledScan> scanOf(const std::vector<InputFile>& files);

  // The part of that scan that a walk needs, which loads much faster. Null if a header is unread.
  std::shared_ptr<const InstalledWords> wordsOf(const std::vector<InputFile>& files);

 private:
  template <typename T>
  using Recent = std::list<std::pair<Digest, std::shared_ptr<const T>>>;  // The latest first.

  // From memory, from the store, or else from `make`, which may give nothing.
  template <typename T>
  std::shared_ptr<const T> recall(Recent<T>& recent, const LocalKey<T>& key,
                                  const std::function<std::optional<T>()>& make);

  Store& store_;
  Scanner& scanner_;
  Workload workload_;
  std::mutex mutex_;
  Recent<InstalledScan> scans_;
  Recent<InstalledWords> words_;
};

}  // namespace kflags
