#include "transfers.h"

#include <map>
#include <thread>
#include <utility>

namespace kflags {

Transfers::Transfers() : multi_(curl_multi_init()) {
  constexpr long kMostOpenConnections = 128;
  curl_multi_setopt(multi_, CURLMOPT_MAXCONNECTS, kMostOpenConnections);
  std::thread([this] { work(); }).detach();
}

CURLcode Transfers::run(CURL* transfer) {
  std::unique_lock lock(mutex_);
  std::future<CURLcode> end = added_.emplace_back(Waiting{transfer, {}}).end.get_future();
  lock.unlock();
  curl_multi_wakeup(multi_);
  return end.get();
}

void Transfers::work() {
  constexpr int kLongestSleepMs = 1000;
  std::map<CURL*, std::promise<CURLcode>> running;
  while (true) {
    std::unique_lock lock(mutex_);
    std::vector<Waiting> added = std::exchange(added_, {});
    lock.unlock();
    for (Waiting& one : added) {
      curl_multi_add_handle(multi_, one.transfer);
      running.emplace(one.transfer, std::move(one.end));
    }
    int count = 0;
    curl_multi_perform(multi_, &count);
    while (const CURLMsg* message = curl_multi_info_read(multi_, &count)) {
      const CURLcode result = message->data.result;
      auto ended = running.extract(message->easy_handle);
      curl_multi_remove_handle(multi_, ended.key());
      ended.mapped().set_value(result);
    }
    curl_multi_poll(multi_, nullptr, 0, kLongestSleepMs, nullptr);
  }
}

}  // namespace kflags
