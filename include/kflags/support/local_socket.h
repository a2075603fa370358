// Sockets between the processes of one user. On Windows, whatever would make one throws an Error.
#pragma once

#include <chrono>
#include <memory>

#include "kflags/support/diagnostics.h"
#include "kflags/support/process.h"

namespace kflags {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline deadlineIn(std::chrono::milliseconds time) {
  return std::chrono::steady_clock::now() + time;
}
inline bool hasPassed(Deadline deadline) { return std::chrono::steady_clock::now() >= deadline; }

// A folder with a short path that only this user can enter, for sockets. It is made if need be.
std::string privateFolder();

struct SocketClosed : std::exception {};
struct SocketTimedOut : std::exception {};

// One connection between two processes of this user.
class LocalSocket {
 public:
  // Null if no process of this user listens there.
  static std::unique_ptr<LocalSocket> connect(const std::string& path);

  virtual ~LocalSocket() = default;

  // These throw SocketClosed, SocketTimedOut or Interrupted.
  virtual void send(std::string_view bytes, Deadline deadline) = 0;
  virtual std::string receive(size_t size, Deadline deadline) = 0;
};

class LocalListener {
 public:
  // Replaces a socket that a dead process has left. Throws if another process listens there.
  static std::unique_ptr<LocalListener> listen(const std::string& path);

  virtual ~LocalListener() = default;

  // Null if no process of this user has connected by the deadline.
  virtual std::unique_ptr<LocalSocket> accept(Deadline deadline) = 0;
};

}  // namespace kflags
