#include "kflags/remote/remote_settings.h"

#include "kflags/support/diagnostics.h"
#include "kflags/support/process.h"

namespace kflags {
namespace {

std::string remoteVariable(const char* name) {
  std::string value(trim(environmentVariable(name).value_or("")));
  if (std::ranges::any_of(value, [](char c) { return isControl(c) || c == ' '; }))
    throw Error(strf("{} has a space or a control character", name));
  return value;
}

// A password may hold any character, so all before the last @ counts as a user and a password.
struct UrlParts {
  explicit UrlParts(std::string_view url) {
    const size_t colon = url.find(':');
    start = url.substr(0, colon + (url.substr(colon).starts_with("://") ? 3 : 1));
    place = url.substr(start.size());
    if (const size_t at = place.rfind('@'); at != std::string_view::npos) {
      login = place.substr(0, at);
      place.remove_prefix(at + 1);
    }
    if (const size_t mark = url.find('?'); mark != std::string_view::npos) {
      query = url.substr(mark + 1);
      place = has(login, "?") ? "" : place.substr(0, place.find('?'));
    }
  }

  std::string_view start;
  std::string_view login;
  std::string_view place;
  std::string_view query;
};

}  // namespace

std::optional<RemoteSettings> RemoteSettings::fromEnvironment() {
  RemoteSettings settings{remoteVariable("KFLAGS_REMOTE_CACHE"), ""};
  if (settings.url.empty()) return std::nullopt;
  const std::string scheme = settings.scheme();
  const auto fitsScheme = [](char c) { return isLower(c) || isDigit(c) || has("+-.", {&c, 1}); };
  if (scheme.empty() || !std::ranges::all_of(scheme, fitsScheme) ||
      !settings.url.substr(scheme.size()).starts_with(":/")) {
    throw Error("KFLAGS_REMOTE_CACHE is no URL",
                "write it like https://HOST/FOLDER or s3://BUCKET/FOLDER");
  }
  settings.token = remoteVariable("KFLAGS_REMOTE_TOKEN");
  const std::string writes = remoteVariable("KFLAGS_REMOTE_WRITE");
  if (!writes.empty() && writes != "0" && writes != "1")
    throw Error("KFLAGS_REMOTE_WRITE is neither 1 nor 0");
  settings.writes = writes == "1";
  return settings;
}

std::string RemoteSettings::scheme() const { return lowered(url.substr(0, url.find(':'))); }

std::string RemoteSettings::shownUrl() const {
  const UrlParts parts(url);
  return joined(parts.start, parts.place);
}

std::string RemoteSettings::withoutSecrets(std::string text) const {
  const UrlParts parts(url);
  const std::string_view password = parts.login.substr(parts.login.find(':') + 1);
  for (const std::string_view secret : {parts.query, password, std::string_view(token)}) {
    if (!secret.empty()) text = replaceAll(text, secret, "***");
  }
  return text;
}

}  // namespace kflags
