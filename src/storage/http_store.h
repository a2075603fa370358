// A folder of files on an HTTP or S3 server.
#pragma once

#include "server_address.h"
#include "transfers.h"

namespace kflags {

// Safe on any thread. A failure throws an Error that quotes neither the request nor the reply, as
// either may hold a secret.
class HttpStore {
 public:
  explicit HttpStore(ServerAddress address) : address_(std::move(address)) {}

  // Nothing if the file is missing. One that is too large comes out empty, so that a client takes
  // it for damaged, and replaces it.
  std::optional<std::string> get(const std::string& name);
  void put(const std::string& name, std::string_view bytes);
  bool remove(const std::string& name);  // Returns whether there was such a file.

 private:
  std::optional<std::string> request(const std::string& method, const std::string& name,
                                     std::string_view body = {});

  const ServerAddress address_;
  Transfers transfers_;
};

}  // namespace kflags
