// Makes jobs that would produce the same thing take turns, so that the later jobs hit the cache.
#pragma once

#include <condition_variable>
#include <memory>
#include <mutex>
#include <unordered_set>

#include "kflags/support/hash.h"

namespace kflags {

class Claims {
 public:
  // Waits until no other job holds the key, and holds it for as long as the result lives.
  std::shared_ptr<void> claim(const Digest& key);

 private:
  std::mutex mutex_;
  std::condition_variable released_;
  std::unordered_set<uint64_t> held_;
};

}  // namespace kflags
