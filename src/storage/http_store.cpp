#include "http_store.h"

#include "http_request.h"
#include "kflags/support/diagnostics.h"

namespace kflags {
namespace {

constexpr long kNotFound = 404;

// Such as "NoSuchKey". Empty if the reply is no error of S3.
std::string s3ErrorCode(std::string_view reply) {
  constexpr std::string_view kStart = "<Code>";
  constexpr size_t kLongestCode = 40;
  const size_t start = reply.find(kStart);
  if (start == std::string_view::npos) return {};
  reply = reply.substr(start + kStart.size(), kLongestCode);
  const std::string_view code = reply.substr(0, reply.find('<'));
  return isIdentifier(code) ? std::string(code) : "";
}

std::string meaningOfStatus(long status, const std::string& method, const ServerAddress& address) {
  if (status / 100 == 3) return "it sends the request elsewhere, and kflags does not follow";
  if (status == 401) return "it wants other credentials";
  if (status == 407) return "the proxy wants other credentials";
  if (status == 413) return "it takes no entry of that size";
  if (status == 507) return "it is full";
  if (status != 403 && status != 405) return "";
  if (address.isS3 && !address.signer) return "AWS_ACCESS_KEY_ID is not set";
  if (method == "PUT") return "it does not allow writing";
  return address.isS3 ? "reading needs valid keys with s3:GetObject and s3:ListBucket"
                      : "it does not allow reading";
}

Error statusError(const HttpRequest& request, const std::string& method,
                  const ServerAddress& address) {
  const std::string code = address.isS3 ? s3ErrorCode(request.reply) : "";
  const std::string meaning = meaningOfStatus(request.status(), method, address);
  return Error(strf("the server answers {} with {}{}{}", method, request.status(),
                    code.empty() ? "" : " " + code, meaning.empty() ? "" : ": " + meaning));
}

// Object stores ask their clients to expect these now and then.
bool isTransient(long status) { return contains(std::array{500L, 502L, 503L}, status); }

}  // namespace

std::optional<std::string> HttpStore::request(const std::string& method, const std::string& name,
                                              std::string_view body) {
  for (bool isFirstTry = true;; isFirstTry = false) {
    HttpRequest request(address_, method, name, body);
    const CURLcode result = transfers_.run(request.handle());
    const bool isGranted = request.status() / 100 == 2;
    if (method == "GET" && isGranted && HttpRequest::isTooLarge(result)) return "";
    // A server may refuse an upload and hang up before it has all been sent.
    if (result != CURLE_OK && request.status() < 300) throw Error(request.describe(result));
    if (isGranted) return std::move(request.reply);
    if (request.status() == kNotFound && method != "PUT" &&
        s3ErrorCode(request.reply) != "NoSuchBucket")
      return std::nullopt;
    if (!isFirstTry || !isTransient(request.status())) throw statusError(request, method, address_);
  }
}

std::optional<std::string> HttpStore::get(const std::string& name) { return request("GET", name); }

void HttpStore::put(const std::string& name, std::string_view bytes) {
  request("PUT", name, bytes);
}

bool HttpStore::remove(const std::string& name) { return request("DELETE", name).has_value(); }

}  // namespace kflags
