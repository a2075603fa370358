// All that the shareable store knows of one link: one command with one set of objects.
#pragma once

#include "kflags/cache/inputs.h"
#include "kflags/cache/store.h"

namespace kflags {

// One earlier run of the link.
struct LinkRecord {
  struct File {
    std::string name;
    Digest content;
    ShareableKey<std::string> entry;

    static auto fields(auto& self) { return std::tie(self.name, self.content, self.entry.digest); }
  };

  Inputs inputs;
  std::vector<File> files;  // The output comes first.
  std::string messages;
  uint64_t milliseconds = 0;

  static auto fields(auto& self) {
    return std::tie(self.inputs, self.files, self.messages, self.milliseconds);
  }
};

struct LinkIndex {
  // Puts the other's records first, in place of those with the same inputs. The oldest go once
  // there are too many.
  void add(LinkIndex newer);

  [[nodiscard]] bool hasAllOf(const LinkIndex& other) const;
  [[nodiscard]] std::vector<Digest> outputKeys() const;

  std::vector<LinkRecord> records;  // The latest first.

  static auto fields(auto& self) { return std::tie(self.records); }
};

}  // namespace kflags
