#include <linux/magic.h>
#include <sys/inotify.h>
#include <sys/socket.h>
#include <sys/statfs.h>

#include <array>
#include <cstring>
#include <unordered_map>

#include "descriptor_posix.h"
#include "kflags/support/folder_watch.h"
#include "kflags/support/text.h"

namespace kflags {
namespace {

// The last close of an inotify descriptor waits 5 to 20 ms for the kernel, which is a tenth of a
// small compile. So the last reference goes into a message that a socket holds together with a
// reference to itself. The kernel collects such a cycle in the background.
void closeWithoutWaiting(Descriptor& inotify) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return;
  const Descriptor sender(ends[0]);
  const Descriptor receiver(ends[1]);
  const std::array sent = {inotify.get(), receiver.get()};
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof sent)> control{};
  char byte = 0;
  iovec data{&byte, 1};
  msghdr message{};
  message.msg_iov = &data;
  message.msg_iovlen = 1;
  message.msg_control = control.data();
  message.msg_controllen = control.size();
  cmsghdr* header = CMSG_FIRSTHDR(&message);
  header->cmsg_len = CMSG_LEN(sizeof sent);
  header->cmsg_level = SOL_SOCKET;
  header->cmsg_type = SCM_RIGHTS;
  std::memcpy(CMSG_DATA(header), sent.data(), sizeof sent);
  sendmsg(sender.get(), &message, MSG_NOSIGNAL);
  inotify.close();
}

// inotify does not report what another machine does to a network folder.
bool isOnLocalDisk(const std::string& folder) {
  constexpr std::array<uint32_t, 7> kLocal = {
      EXT4_SUPER_MAGIC, XFS_SUPER_MAGIC,       BTRFS_SUPER_MAGIC, F2FS_SUPER_MAGIC,
      TMPFS_MAGIC,      OVERLAYFS_SUPER_MAGIC, 0x2fc12fc1 /* ZFS */};
  struct statfs system {};
  return statfs(folder.c_str(), &system) == 0 &&
         contains(kLocal, static_cast<uint32_t>(system.f_type));
}

}  // namespace

struct FolderWatch::State {
  Descriptor inotify{inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
  std::unordered_map<int, Names> changes;  // By the number of the watch.

  // A folder that is watched already keeps its number. Negative on failure.
  [[nodiscard]] int numberOf(const std::string& folder) const {
    return inotify_add_watch(inotify.get(), folder.c_str(),
                             IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR);
  }

  void readEvents() {
    alignas(inotify_event) std::array<char, 4096> buffer{};
    for (ssize_t size = 0; (size = ::read(inotify.get(), buffer.data(), buffer.size())) > 0;) {
      for (size_t at = 0; at < static_cast<size_t>(size);) {
        const auto& event = *reinterpret_cast<const inotify_event*>(&buffer[at]);
        at += sizeof event + event.len;
        if ((event.mask & IN_Q_OVERFLOW) != 0) changes.clear();
        // An event without a name is about the folder itself.
        if (event.len == 0) changes.erase(event.wd);
        if (const auto names = changes.find(event.wd); names != changes.end())
          names->second.insert(lowered(event.name));
      }
    }
    if (errno != EAGAIN) changes.clear();
  }
};

FolderWatch::FolderWatch() : state_(std::make_unique<State>()) {}

FolderWatch::~FolderWatch() {
  if (state_->inotify.isOpen()) closeWithoutWaiting(state_->inotify);
}

void FolderWatch::add(const std::string& folder) {
  if (!isOnLocalDisk(folder)) return;
  if (const int number = state_->numberOf(folder); number >= 0) state_->changes.try_emplace(number);
}

const FolderWatch::Names* FolderWatch::changedEntries(const std::string& folder) {
  const int number = state_->numberOf(folder);
  state_->readEvents();
  const auto names = state_->changes.find(number);
  return names != state_->changes.end() ? &names->second : nullptr;
}

}  // namespace kflags
