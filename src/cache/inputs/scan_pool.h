// The scans of single installed headers, kept in one entry of the store. Few units read the very
// same set of headers, so without it each launcher would scan the standard library again.
#pragma once

#include <deque>

#include "kflags/cache/store.h"
#include "kflags/scan/file_scan.h"

namespace kflags {

class ScanPool {
 public:
  // Units with about as many headers share a pool, so that a C unit does not load CUDA's.
  ScanPool(Store& store, size_t headerCount);

  const FileScan* find(
      const Digest& content);  // Null if the pool lacks it. Valid while this lives.
  void add(const FileScan& scan);
  void save();  // Of two processes that race, one loses its additions.

 private:
  struct Entry {
    Digest content;
    std::string scan;  // Encoded, as a unit needs only some.

    static auto fields(auto& self) { return std::tie(self.content, self.scan); }
  };

  Store& store_;
  size_t mostEntries_;
  LocalKey<std::vector<Entry>> key_;
  std::vector<Entry> entries_;  // The latest first.
  std::vector<Entry> added_;
  std::deque<FileScan> found_;
};

}  // namespace kflags
