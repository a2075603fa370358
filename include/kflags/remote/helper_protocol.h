// Version 1 of ccache's storage helper protocol, which is specified in ccache's repository.
//
// The helper greets a new client with its version and its capabilities. The client then sends one
// request at a time: its code, a key, and for a put its flags and a value. The reply is a status,
// and after kOk the answer, or after kError a message.
#pragma once

#include "kflags/support/local_socket.h"
#include "kflags/support/record.h"

namespace kflags {

inline constexpr char kHelperProtocolVersion = 1;
inline constexpr char kOverwriteFlag = 1;

enum class HelperCapability : char { kGetPutRemove, kInfo };
enum class HelperRequest : char { kGet, kPut, kRemove, kStop, kInfo };
enum class HelperStatus : char { kOk, kNotDone, kError };

// Neither kflags nor its helper takes a larger value.
inline constexpr uint64_t kLargestRemoteValue = uint64_t{256} << 20;

// The attribute that has a token for HTTP's Authorization header.
inline constexpr std::string_view kTokenAttribute = "bearer-token";

// The variables that a helper may read. It keeps the values that it started with, so kflags starts
// another for other values.
inline constexpr std::string_view kHelperVariables =
    "HOME NETRC KFLAGS_REMOTE_CA_FILE SSL_CERT_FILE SSL_CERT_DIR CURL_CA_BUNDLE AWS_CA_BUNDLE "
    "AWS_ACCESS_KEY_ID "
    "AWS_SECRET_ACCESS_KEY AWS_SESSION_TOKEN AWS_REGION AWS_DEFAULT_REGION AWS_ENDPOINT_URL "
    "AWS_ENDPOINT_URL_S3 AWS_PROFILE http_proxy HTTP_PROXY https_proxy HTTPS_PROXY all_proxy "
    "ALL_PROXY no_proxy NO_PROXY";

inline constexpr const char* kTimedOutReason = "the server does not answer in time";

// A key, a message or a list of capabilities: one byte for its length, and then its bytes.
inline std::string shortField(std::string_view bytes) {
  bytes = bytes.substr(0, UINT8_MAX);
  return joined(static_cast<char>(bytes.size()), bytes);
}

// Reads the fields of one request or reply.
struct HelperReader {
  template <typename T>
  [[nodiscard]] T plain() const {
    return decode<T>(socket.receive(sizeof(T), deadline)).value_or(T());
  }
  [[nodiscard]] std::string shortField() const {
    return socket.receive(plain<uint8_t>(), deadline);
  }
  // Nothing if the value is too large. It is then left unread, so the connection is of no more use.
  [[nodiscard]] std::optional<std::string> value() const {
    const auto size = plain<uint64_t>();
    if (size > kLargestRemoteValue) return std::nullopt;
    return socket.receive(size, deadline);
  }

  LocalSocket& socket;
  Deadline deadline;
};

}  // namespace kflags
