#include "kflags/support/local_socket.h"

namespace kflags {
namespace {

Error notOnWindows() { return Error("kflags for Windows cannot use a storage helper"); }

}  // namespace

std::string privateFolder() { throw notOnWindows(); }

std::unique_ptr<LocalSocket> LocalSocket::connect(const std::string& /*path*/) {
  throw notOnWindows();
}

std::unique_ptr<LocalListener> LocalListener::listen(const std::string& /*path*/) {
  throw notOnWindows();
}

}  // namespace kflags
