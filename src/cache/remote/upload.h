// One record on its way to a server.
#pragma once

#include "kflags/cache/store.h"
#include "store/entry_format.h"

namespace kflags {

struct Upload {
  enum class Kind : uint8_t { kUnit, kLink };

  [[nodiscard]] Digest id() const { return digestOf(indexKey, addition); }

  Kind kind = Kind::kUnit;
  Digest indexKey;
  std::string addition;  // An encoded index with one record.
  // A tool has just made its outputs. They replace the server's, which may be damaged.
  bool hasNewOutputs = false;

  static auto fields(auto& self) {
    return std::tie(self.kind, self.indexKey, self.addition, self.hasNewOutputs);
  }
};

// Says that a server has an upload's record or an output, so that it need not be checked again. A
// mark lasts a day, as servers drop old entries.
class UploadMark {
 public:
  UploadMark(Store& store, const std::string& url, const Digest& id)
      : store_(store), key_(LocalKey<int64_t>::of("uploaded", kShareableVersion, url, id)) {}

  [[nodiscard]] bool isSet() const {
    constexpr int64_t kDay = std::chrono::nanoseconds(std::chrono::hours(24)).count();
    return store_.load(key_).value_or(0) > fileClock() - kDay;
  }
  void set() const { store_.save(key_, fileClock()); }

 private:
  Store& store_;
  LocalKey<int64_t> key_;
};

}  // namespace kflags
