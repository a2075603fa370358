// Keeps what compilers said of themselves in the store.
#pragma once

#include "kflags/cache/store.h"
#include "kflags/toolchain/toolchain.h"

namespace kflags {

class ProbeCache : public ProbeMemory {
 public:
  explicit ProbeCache(Store& store) : store_(store) {}

  std::optional<std::string> recall(const Digest& question) override;
  void keep(const Digest& question, const std::string& answer, const Strings& files,
            int64_t asked) override;

 private:
  Store& store_;
};

}  // namespace kflags
