#include "server_address.h"

#include <curl/curl.h>

#include "kflags/remote/helper_protocol.h"
#include "kflags/support/files.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

// A line break would start a header of its own.
std::string headerText(std::string_view text, std::string_view source) {
  text = trim(text);
  if (std::ranges::any_of(text, isControl)) throw Error(strf("{} has a control character", source));
  return std::string(text);
}

// The value of the first of these variables that has one.
std::string firstVariable(std::initializer_list<const char*> names) {
  for (const char* name : names) {
    if (!isOneOf(name, kHelperVariables)) throw Error(strf("kHelperVariables lacks {}", name));
    std::string value = headerText(environmentVariable(name).value_or(""), name);
    if (!value.empty()) return value;
  }
  return {};
}

std::string firstPath(std::initializer_list<const char*> names) {
  const std::string path = firstVariable(names);
  return path.empty() ? path : absolutePath(path);
}

std::string withoutLastSlashes(std::string text) {
  return text.erase(text.find_last_not_of('/') + 1);
}

bool isHttp(std::string_view url) { return startsWithAny(lowered(url), "http:// https://"); }

// S3's signature covers the path with all but a few characters escaped.
std::string escapedPath(std::string_view path) {
  std::string escaped;
  for (const std::string_view part : split(path, '/')) {
    if (part.empty()) continue;
    const std::unique_ptr<char, decltype(&curl_free)> text(
        curl_easy_escape(nullptr, part.data(), static_cast<int>(part.size())), curl_free);
    append(escaped, '/', text.get());
  }
  return escaped;
}

bool isPartOfHostName(std::string_view text) {
  return !text.empty() &&
         std::ranges::all_of(text, [](char c) { return isWordChar(c) || c == '-' || c == '.'; });
}

std::string bucketUrl(std::string_view bucket, const std::string& region) {
  const std::string endpoint = firstVariable({"AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"});
  if (isHttp(endpoint)) return joined(withoutLastSlashes(endpoint), '/', bucket);
  if (!endpoint.empty()) throw Error("AWS_ENDPOINT_URL starts with neither http:// nor https://");
  const std::string host =
      strf("s3.{}.amazonaws.com{}", region, region.starts_with("cn-") ? ".cn" : "");
  // Amazon's certificate does not cover a name with further dots.
  return has(bucket, ".") ? strf("https://{}/{}", host, bucket)
                          : strf("https://{}.{}", bucket, host);
}

ServerAddress s3Address(std::string_view place) {
  const std::string_view bucket = place.substr(0, place.find('/'));
  if (!isPartOfHostName(bucket)) throw Error("the URL is not like s3://BUCKET/FOLDER");
  ServerAddress::Signer signer{firstVariable({"AWS_REGION", "AWS_DEFAULT_REGION"}),
                               firstVariable({"AWS_ACCESS_KEY_ID"}),
                               firstVariable({"AWS_SECRET_ACCESS_KEY"})};
  if (signer.region.empty()) signer.region = "us-east-1";
  if (!isPartOfHostName(signer.region)) throw Error("AWS_REGION is no name of a region");
  if (signer.keyId.empty() != signer.secret.empty())
    throw Error("only one of AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY is set");

  ServerAddress address{bucketUrl(bucket, signer.region) +
                        escapedPath(place.substr(bucket.size()))};
  address.isS3 = true;
  if (signer.keyId.empty()) return address;
  constexpr unsigned kFirstToSignHeaders = CURL_VERSION_BITS(7, 86, 0);
  if (curl_version_info(CURLVERSION_NOW)->version_num < kFirstToSignHeaders)
    throw Error("keys for S3 need libcurl 7.86 or later");
  address.signer = std::move(signer);
  if (const std::string session = firstVariable({"AWS_SESSION_TOKEN"}); !session.empty())
    address.headers.push_back("x-amz-security-token: " + session);
  return address;
}

ServerAddress httpAddress(const std::string& url, const std::string& token) {
  const size_t query = std::min(url.find('?'), url.size());
  if (has(url, "#")) throw Error("the URL has a #, which has to be written as %23");
  ServerAddress address{withoutLastSlashes(url.substr(0, query)), url.substr(query)};
  if (!token.empty())
    address.headers.push_back("Authorization: Bearer " + headerText(token, "the token"));
  address.usesNetrc = token.empty();
  address.netrcFile = firstPath({"NETRC"});
  return address;
}

}  // namespace

ServerAddress serverAddress(const std::string& url, const std::string& token) {
  constexpr std::string_view kS3 = "s3://";
  const bool isS3 = lowered(url).starts_with(kS3);
  if (!isS3 && !isHttp(url)) throw Error("the URL starts with none of http://, https:// and s3://");
  ServerAddress address = isS3 ? s3Address(url.substr(kS3.size())) : httpAddress(url, token);
  address.certificateFile = firstPath({"KFLAGS_REMOTE_CA_FILE"});
  if (!address.certificateFile.empty()) return address;
  if (isS3) address.certificateFile = firstPath({"AWS_CA_BUNDLE"});
  if (address.certificateFile.empty())
    address.certificateFile = firstPath({"CURL_CA_BUNDLE", "SSL_CERT_FILE"});
  address.certificateFolder = firstPath({"SSL_CERT_DIR"});
  return address;
}

}  // namespace kflags
