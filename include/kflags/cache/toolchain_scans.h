// The scans of the compiler's and the toolkit's headers. Most units read the same few sets of them,
// so each set is joined into one scan and kept in the store. Safe on any thread.
#pragma once

#include <list>

#include "kflags/cache/store.h"
#include "kflags/scan/toolchain_words.h"

namespace kflags {

class ToolchainScan {
 public:
  struct Joined {
    FileScan scan;
    std::string culprit;  // The header that limits reuse the most, if any does.

    static auto fields(auto& self) { return std::tie(self.scan, self.culprit); }
  };

  explicit ToolchainScan(Joined joined) : joined_(std::move(joined)) {}

  [[nodiscard]] const FileScan& scan() const { return joined_.scan; }
  [[nodiscard]] const std::string& culprit() const { return joined_.culprit; }
  [[nodiscard]] const ToolchainWords& words() const;

 private:
  Joined joined_;
  mutable std::once_flag wordsOnce_;
  mutable std::optional<ToolchainWords> words_;
};

class ToolchainScans {
 public:
  struct Header {
    std::string_view path;
    Digest content;
  };

  ToolchainScans(Store& store, Scanner& scanner) : store_(store), scanner_(scanner) {}

  // A header that has another content by now counts as one that could not be read.
  std::shared_ptr<const ToolchainScan> of(std::vector<Header> headers);

  // For a process that only walks, and needs no more than this.
  [[nodiscard]] std::optional<ToolchainWords> keptWords(const std::vector<Header>& headers) const;
  void keepWords(const std::vector<Header>& headers, const ToolchainWords& words);

 private:
  ToolchainScan::Joined join(const std::vector<Header>& headers);

  Store& store_;
  Scanner& scanner_;
  std::mutex mutex_;
  std::list<std::pair<Digest, std::shared_ptr<const ToolchainScan>>> recent_;  // The latest first.
};

}  // namespace kflags
