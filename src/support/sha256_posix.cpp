#include "sha256.h"

// OpenSSL 3 deprecates these calls. Their successors start its providers, which would take longer
// than a cache hit does, and add megabytes to the executable.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/sha.h>

namespace kflags {

Sha256 sha256(std::string_view bytes) {
  SHA256_CTX context;
  SHA256_Init(&context);
  SHA256_Update(&context, bytes.data(), bytes.size());
  Sha256 hash;
  SHA256_Final(hash.data(), &context);
  return hash;
}

}  // namespace kflags
