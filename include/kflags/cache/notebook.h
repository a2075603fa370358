// A few local records that are kept in one entry of the store, so that a process reads and writes
// one file for them all. Not safe on several threads at once.
#pragma once

#include "kflags/cache/store.h"

namespace kflags {

class Notebook {
 public:
  // Processes that give the same `name` share the notebook. Of two that race, one loses its
  // records.
  Notebook(Store& store, const std::string& name);

  template <typename T>
  [[nodiscard]] std::optional<T> read(const LocalKey<T>& key) const {
    const auto page = std::ranges::find(pages_, key.digest, &Page::key);
    return page != pages_.end() ? decode<T>(page->bytes) : std::nullopt;
  }

  template <typename T>
  void write(const LocalKey<T>& key, const std::type_identity_t<T>& value) {
    writePage({key.digest, encode(value)});
  }

  void save();  // Does nothing unless a record has changed.

 private:
  struct Page {
    Digest key;
    std::string bytes;

    bool operator==(const Page&) const = default;
    static auto fields(auto& self) { return std::tie(self.key, self.bytes); }
  };

  void writePage(Page page);

  Store& store_;
  LocalKey<std::vector<Page>> key_;
  std::vector<Page> pages_;  // The latest first.
  bool hasChanged_ = false;
};

}  // namespace kflags
