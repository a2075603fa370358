#include "kflags/support/local_service.h"

namespace kflags {
namespace {

Error notOnWindows() { return Error("kflags for Windows cannot use a storage helper"); }

}  // namespace

std::string privateFolder() { throw notOnWindows(); }

DetachedProcess::DetachedProcess(const Command& /*command*/) { throw notOnWindows(); }

std::optional<int> DetachedProcess::exitCode() const { return id_; }

std::unique_ptr<LocalSocket> LocalSocket::connect(const std::string& /*path*/) {
  throw notOnWindows();
}

std::unique_ptr<LocalListener> LocalListener::listen(const std::string& /*path*/) {
  throw notOnWindows();
}

}  // namespace kflags
