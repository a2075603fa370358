// The work of `kflags cache check`.
#pragma once

#include "kflags/remote/remote_settings.h"
#include "kflags/support/diagnostics.h"

namespace kflags {

struct RemoteCheck {
  // Reads from the server and, if the settings allow that, writes a small entry and removes it.
  static RemoteCheck of(const RemoteSettings& settings);

  std::string helper;             // Empty if there is none.
  std::optional<int64_t> readMs;  // For a request on an open connection, if reading works.
  bool hasWritten = false;
  std::optional<Diagnostic> problem;  // The first; no step is tried after it.
};

}  // namespace kflags
