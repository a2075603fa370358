#include "kflags/cache/claims.h"

#include <optional>

#include "kflags/support/slots.h"

namespace kflags {

std::shared_ptr<void> Claims::claim(const Digest& key) {
  std::optional<IdleWait> idle;
  std::unique_lock lock(mutex_);
  if (held_.contains(key.low)) idle.emplace();
  released_.wait(lock, [&] { return held_.insert(key.low).second; });
  return {this, [this, key](void* /*claims*/) {
            const std::lock_guard releasing(mutex_);
            held_.erase(key.low);
            released_.notify_all();
          }};
}

}  // namespace kflags
