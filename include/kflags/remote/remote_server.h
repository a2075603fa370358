// A server of values by key, whose requests are counted and whose failures are remembered. It knows
// nothing of what the values mean.
#pragma once

#include <atomic>

#include "kflags/remote/helper_client.h"
#include "kflags/remote/remote_tally.h"
#include "kflags/remote/server_health.h"

namespace kflags {

// Safe on any thread.
class RemoteServer {
 public:
  // Throws if there is no helper. Starts none.
  RemoteServer(const RemoteSettings& settings, RemoteTally& tally);

  struct Answer {
    bool isFromServer = false;  // False if the server has failed, now or a while ago.
    std::optional<std::string> value = {};
  };

  // For a build, which waits. `savedTime` is what it would take to make the value here. Throws only
  // Interrupted.
  Answer fetch(const std::string& key, std::chrono::milliseconds savedTime);

  // For work in the background, which has more time. These throw an Error if they fail.
  std::optional<std::string> get(const std::string& key, size_t expectedBytes = 0);
  void put(const std::string& key, std::string_view value);

  // Ends a pause if its request now goes well.
  void probe();

  HelperClient helper;
  ServerHealth health;

 private:
  std::optional<std::string> getBy(const std::string& key, Deadline deadline);

  RemoteTally& tally_;
  std::mutex firstRequest_;
  std::atomic<bool> hasAnswered_ = false;
};

}  // namespace kflags
