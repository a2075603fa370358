// Where the server is, and how requests prove who sends them. This is all that the helper reads of
// its environment, apart from libcurl's own variables for proxies.
#pragma once

#include <optional>

#include "kflags/support/text.h"

namespace kflags {

struct ServerAddress {
  [[nodiscard]] std::string urlOf(const std::string& name) const {
    return joined(folderUrl, '/', name, query);
  }

  struct Signer {
    std::string region;
    std::string keyId;
    std::string secret;
  };

  std::string folderUrl;
  std::string query = {};  // With its question mark.
  Strings headers = {};
  bool isS3 = false;
  std::optional<Signer> signer = {};
  bool usesNetrc = false;

  // Absolute paths. Each is empty if libcurl's default holds.
  std::string netrcFile = {};
  std::string certificateFile = {};
  std::string certificateFolder = {};
};

// Throws an Error, which quotes no secret, for a bad URL or variable.
ServerAddress serverAddress(const std::string& url, const std::string& token);

}  // namespace kflags
