// Finds the storage helper for a URL, and starts it unless it is running.
#pragma once

#include "kflags/remote/remote_settings.h"
#include "kflags/support/local_socket.h"

namespace kflags {

// Safe on any thread.
class HelperProcess {
 public:
  explicit HelperProcess(const RemoteSettings& settings);  // Throws if there is no such program.

  // Throws an Error if the helper does not listen by the deadline.
  [[nodiscard]] std::unique_ptr<LocalSocket> connect(Deadline deadline) const;

  const std::string program;
  // The socket's path. Processes share it only if they have the same URL, credentials and proxies.
  const std::string endpoint;

 private:
  const Command command_;
};

}  // namespace kflags
