// Counts that many processes add to at once.
#pragma once

#include <cstdint>

#include "kflags/support/text.h"

namespace kflags {

class CounterFile {
 public:
  struct Count {
    std::string key;
    uint64_t count = 1;
    std::string reason = {};  // The rarest ones are merged once there are hundreds.
  };

  explicit CounterFile(std::string path) : path_(std::move(path)) {}

  void add(const std::vector<Count>& counts) const;  // Never throws.

  // One for each key and reason, the largest first.
  [[nodiscard]] std::vector<Count> totals() const;

  void clear() const;

 private:
  void shorten() const;

  std::string path_;
};

}  // namespace kflags
