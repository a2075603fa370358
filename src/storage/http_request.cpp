#include "http_request.h"

#include "kflags/remote/helper_protocol.h"

namespace kflags {
namespace {

size_t addToReply(const char* bytes, size_t /*one*/, size_t size, void* target) {
  std::string& reply = *static_cast<std::string*>(target);
  if (reply.size() + size > kLargestRemoteValue) return 0;
  reply.append(bytes, size);
  return size;
}

}  // namespace

template <typename T>
void HttpRequest::set(CURLoption option, T value) {
  if (const CURLcode result = curl_easy_setopt(handle(), option, value); result != CURLE_OK)
    throw Error(strf("libcurl refuses an option: {}", curl_easy_strerror(result)));
}

void HttpRequest::addHeader(const std::string& line) {
  headers_.reset(curl_slist_append(headers_.release(), line.c_str()));
}

HttpRequest::HttpRequest(const ServerAddress& address, const std::string& method,
                         const std::string& name, std::string_view body) {
  // CURLOPT_FOLLOWLOCATION stays off, so a request goes only to the server that the user named.
  set(CURLOPT_URL, address.urlOf(name).c_str());
  set(CURLOPT_USERAGENT, "kflags-storage/" KFLAGS_VERSION);
  // Over HTTP/2, one connection that stalls would hold up every request.
  set(CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
  set(CURLOPT_ERRORBUFFER, details_.data());
  set(CURLOPT_WRITEFUNCTION, addToReply);
  set(CURLOPT_WRITEDATA, &reply);
  set(CURLOPT_CUSTOMREQUEST, method.c_str());
  if (method == "PUT") {
    set(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
    set(CURLOPT_POSTFIELDS, body.data());
    addHeader("Content-Type: application/octet-stream");
  }
  setLimits(method);
  setCredentials(address, body);
  setCertificates(address);
  set(CURLOPT_HTTPHEADER, headers_.get());
}

void HttpRequest::setLimits(const std::string& method) {
  constexpr long kConnectSeconds = 2;
  constexpr long kLeastBytesPerSecond = 1000;
  set(CURLOPT_CONNECTTIMEOUT, kConnectSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, kLeastBytesPerSecond);
  // In seconds. A server may need a while to store what it has got, and no build waits for that.
  set(CURLOPT_LOW_SPEED_TIME, method == "PUT" ? 8L : 3L);
  if (method == "GET") set(CURLOPT_MAXFILESIZE_LARGE, static_cast<curl_off_t>(kLargestRemoteValue));
}

void HttpRequest::setCredentials(const ServerAddress& address, std::string_view body) {
  for (const std::string& line : address.headers) addHeader(line);
  if (address.usesNetrc) set(CURLOPT_NETRC, long{CURL_NETRC_OPTIONAL});
  if (!address.netrcFile.empty()) set(CURLOPT_NETRC_FILE, address.netrcFile.c_str());
  if (!address.signer) return;
  set(CURLOPT_AWS_SIGV4, strf("aws:amz:{}:s3", address.signer->region).c_str());
  set(CURLOPT_USERNAME, address.signer->keyId.c_str());
  set(CURLOPT_PASSWORD, address.signer->secret.c_str());
  addHeader("x-amz-content-sha256: " + sha256Hex(body));
}

void HttpRequest::setCertificates(const ServerAddress& address) {
  if (!address.certificateFile.empty()) {
    set(CURLOPT_CAINFO, address.certificateFile.c_str());
    set(CURLOPT_PROXY_CAINFO, address.certificateFile.c_str());
  }
  // With a folder as well, even its default one, libcurl parses the file for each new connection.
  const std::string& folder = address.certificateFolder;
  set(CURLOPT_CAPATH, folder.empty() ? nullptr : folder.c_str());
}

long HttpRequest::status() const {
  long status = 0;
  curl_easy_getinfo(handle(), CURLINFO_RESPONSE_CODE, &status);
  if (status != 0) return status;
  curl_easy_getinfo(handle(), CURLINFO_HTTP_CONNECTCODE, &status);
  return status / 100 == 2 ? 0 : status;  // A proxy has refused the tunnel.
}

bool HttpRequest::isTooLarge(CURLcode result) {
  return result == CURLE_FILESIZE_EXCEEDED || result == CURLE_WRITE_ERROR;
}

// libcurl's details of other failures may quote a URL with its password.
std::string HttpRequest::describe(CURLcode failure) const {
  if (failure == CURLE_PEER_FAILED_VERIFICATION)
    return strf(
        "the server's certificate is not trusted ({}); KFLAGS_REMOTE_CA_FILE can name its issuer",
        details_.data());
  if (failure == CURLE_OPERATION_TIMEDOUT) return kTimedOutReason;
  return strf("the request fails: {}", curl_easy_strerror(failure));
}

}  // namespace kflags
