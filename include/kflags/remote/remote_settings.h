// What the KFLAGS_REMOTE_* variables ask for.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

struct RemoteSettings {
  // Nothing if no remote cache is named. Throws an Error, which quotes no secret, for a bad value.
  static std::optional<RemoteSettings> fromEnvironment();

  [[nodiscard]] std::string scheme() const;
  [[nodiscard]] std::string shownUrl() const;  // Without its user, password and query.

  // For a helper's message, which may quote what the helper was given.
  [[nodiscard]] std::string withoutSecrets(std::string text) const;

  std::string url;
  std::string token;
  bool writes = false;
};

}  // namespace kflags
