#include "kflags/cache/claims.h"

namespace kflags {

std::shared_ptr<void> Claims::claim(const Digest& key) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return held_.insert(key.low).second; });
  return {this, [this, key](void* /*claims*/) {
            const std::lock_guard releasing(mutex_);
            held_.erase(key.low);
            released_.notify_all();
          }};
}

}  // namespace kflags
