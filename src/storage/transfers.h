// Runs libcurl's transfers for many threads on one of its own, so that they share open connections
// and the parsed certificates.
#pragma once

#include <curl/curl.h>

#include <future>
#include <mutex>
#include <vector>

namespace kflags {

// It has to live until the process ends.
class Transfers {
 public:
  Transfers();

  CURLcode run(CURL* transfer);  // Waits for its end. Safe on any thread.

 private:
  struct Waiting {
    CURL* transfer;
    std::promise<CURLcode> end;
  };

  [[noreturn]] void work();

  CURLM* multi_;
  std::mutex mutex_;
  std::vector<Waiting> added_;
};

}  // namespace kflags
