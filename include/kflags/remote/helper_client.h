// The requests that kflags sends to a server, by way of a storage helper.
#pragma once

#include <mutex>

#include "kflags/remote/helper_protocol.h"
#include "kflags/remote/remote_settings.h"

namespace kflags {

class HelperProcess;

// A key that no server has a value for. It is as long as the cache's, since some take no other.
inline std::string unusedKey() { return encode(randomDigest()) + "kflags-check-key"; }

// Safe on any thread. A request that fails or passes its deadline throws an Error, which quotes no
// secret.
class HelperClient {
 public:
  explicit HelperClient(RemoteSettings settings);  // Throws if there is no helper. Starts none.
  ~HelperClient();

  // Nothing if the key has no value. One that is too large comes out empty.
  std::optional<std::string> get(std::string_view key, Deadline deadline);
  void put(std::string_view key, std::string_view value, Deadline deadline);
  void remove(std::string_view key, Deadline deadline);

  [[nodiscard]] const std::string& program() const;

  // A path in the user's private folder that stands for the URL and the credentials. Files of any
  // state that goes with those are named by adding to it.
  [[nodiscard]] const std::string& endpoint() const;

 private:
  struct Connection;
  using Exchange = std::function<void(Connection&, const HelperReader&)>;

  void exchange(Deadline deadline, const Exchange& talk);
  [[nodiscard]] std::unique_ptr<Connection> newConnection(Deadline deadline) const;
  // True for kOk, and false for kNotDone. Throws the message of kError.
  [[nodiscard]] bool readStatus(const HelperReader& reply) const;

  const RemoteSettings settings_;
  const std::unique_ptr<const HelperProcess> process_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<Connection>> unused_;
};

}  // namespace kflags
