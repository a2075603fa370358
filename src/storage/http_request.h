// One request, set up for libcurl.
#pragma once

#include <curl/curl.h>

#include <array>
#include <memory>

#include "server_address.h"

namespace kflags {

class HttpRequest {
 public:
  // `body` has to outlive the request.
  HttpRequest(const ServerAddress& address, const std::string& method, const std::string& name,
              std::string_view body);
  HttpRequest(const HttpRequest&) = delete;
  HttpRequest& operator=(const HttpRequest&) = delete;

  [[nodiscard]] CURL* handle() const { return handle_.get(); }

  // These are for after the transfer.
  [[nodiscard]] long status() const;  // Zero if the server gave none.
  [[nodiscard]] static bool isTooLarge(CURLcode result);
  [[nodiscard]] std::string describe(CURLcode failure) const;  // It quotes no secret.
  std::string reply;

 private:
  template <typename T>
  void set(CURLoption option, T value);
  void addHeader(const std::string& line);
  void setLimits(const std::string& method);
  void setCredentials(const ServerAddress& address, std::string_view body);
  void setCertificates(const ServerAddress& address);

  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers_{nullptr,
                                                                       curl_slist_free_all};
  std::array<char, CURL_ERROR_SIZE> details_ = {};
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{curl_easy_init(),
                                                                    curl_easy_cleanup};
};

}  // namespace kflags
