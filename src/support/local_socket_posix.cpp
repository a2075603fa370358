#include "kflags/support/local_socket.h"

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include "descriptor_posix.h"
#include "kflags/support/files.h"

namespace kflags {
namespace {

bool isOwnFolder(const std::string& path, mode_t forbiddenRights) {
  struct stat status {};
  return lstat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) &&
         status.st_uid == geteuid() && (status.st_mode & forbiddenRights) == 0;
}

// Returns false at the deadline.
bool waitUntilReady(int descriptor, short events, Deadline deadline) {
  constexpr int kInterruptCheckMs = 50;
  for (pollfd watched{descriptor, events, 0}; poll(&watched, 1, kInterruptCheckMs) <= 0;) {
    throwIfInterrupted();
    if (hasPassed(deadline)) return false;
  }
  return true;
}

int newSocket() {
  const int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
  if (descriptor < 0) throw cannot("make", "a socket");
  return descriptor;
}

// `call` is bind or connect.
bool callWithAddress(decltype(::bind)* call, int descriptor, const std::string& path) {
  sockaddr_un address{AF_UNIX, {}};
  if (path.size() >= sizeof address.sun_path) throw Error(path + " is too long for a socket");
  path.copy(address.sun_path, path.size());
  return call(descriptor, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

int connectSocket(int descriptor, const sockaddr* address, socklen_t size) noexcept {
  return ::connect(descriptor, address, size);
}

class UnixSocket : public LocalSocket {
 public:
  explicit UnixSocket(int number) : descriptor(number) {}

  [[nodiscard]] bool leadsToThisUser() const {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(descriptor.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 &&
           peer.uid == geteuid();
  }

  void send(std::string_view bytes, Deadline deadline) override {
    while (!bytes.empty()) {
      const ssize_t sent = ::send(descriptor.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      bytes.remove_prefix(progressOf(sent, POLLOUT, deadline));
    }
  }

  std::string receive(size_t size, Deadline deadline) override {
    std::string bytes(size, '\0');
    for (size_t used = 0; used < size;)
      used += progressOf(recv(descriptor.get(), &bytes[used], size - used, 0), POLLIN, deadline);
    return bytes;
  }

  const Descriptor descriptor;

 private:
  // Takes the result of send or recv. If no byte could be moved yet, waits until one can.
  [[nodiscard]] size_t progressOf(ssize_t moved, short events, Deadline deadline) const {
    if (moved > 0) return moved;
    if (moved == 0 || (errno != EAGAIN && errno != EINTR)) throw SocketClosed();
    if (hasPassed(deadline) || !waitUntilReady(descriptor.get(), events, deadline))
      throw SocketTimedOut();
    return 0;
  }
};

class UnixListener : public LocalListener {
 public:
  explicit UnixListener(const std::string& path) {
    // Linux gives the new file these rights.
    if (fchmod(descriptor_.get(), S_IRUSR | S_IWUSR) != 0 ||
        !callWithAddress(::bind, descriptor_.get(), path) ||
        ::listen(descriptor_.get(), SOMAXCONN) != 0)
      throw cannot("listen at", path);
  }

  std::unique_ptr<LocalSocket> accept(Deadline deadline) override {
    if (!waitUntilReady(descriptor_.get(), POLLIN, deadline)) return nullptr;
    auto client = std::make_unique<UnixSocket>(
        accept4(descriptor_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    return client->leadsToThisUser() ? std::move(client) : nullptr;
  }

 private:
  const Descriptor descriptor_{newSocket()};
};

}  // namespace

std::string privateFolder() {
  // After `su`, or in a cluster's job, the variable may name a folder that is gone or another's.
  constexpr size_t kLongestParent = 64;
  const std::string named = environmentVariable("XDG_RUNTIME_DIR").value_or("");
  const bool isUsable =
      isAbsolute(named) && named.size() <= kLongestParent && isOwnFolder(named, S_IWGRP | S_IWOTH);
  std::string folder = isUsable ? joinPath(named, "kflags") : strf("/tmp/kflags.{}", geteuid());
  if (mkdir(folder.c_str(), S_IRWXU) != 0 && errno != EEXIST) throw cannot("make", folder);
  if (!isOwnFolder(folder, 0)) throw Error(folder + " is not a folder of yours");
  if (!isOwnFolder(folder, S_IRWXG | S_IRWXO) && chmod(folder.c_str(), S_IRWXU) != 0)
    throw cannot("protect", folder);
  return folder;
}

std::unique_ptr<LocalSocket> LocalSocket::connect(const std::string& path) {
  auto server = std::make_unique<UnixSocket>(newSocket());
  const bool isConnected = callWithAddress(connectSocket, server->descriptor.get(), path);
  return isConnected && server->leadsToThisUser() ? std::move(server) : nullptr;
}

std::unique_ptr<LocalListener> LocalListener::listen(const std::string& path) {
  struct stat status {};
  if (lstat(path.c_str(), &status) == 0 && S_ISSOCK(status.st_mode) && !LocalSocket::connect(path))
    removeEmpty(path);
  return std::make_unique<UnixListener>(path);
}

}  // namespace kflags
