#include "handle_win32.h"
#include "sha256.h"

// This needs windows.h first.
#include <bcrypt.h>

namespace kflags {
namespace {

void checkBcrypt(NTSTATUS status) {
  if (!BCRYPT_SUCCESS(status))
    throw Error(strf("Windows cannot compute SHA-256: status {:#x}", ULONG(status)));
}

BCRYPT_ALG_HANDLE openSha256() {
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  checkBcrypt(BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0));
  return algorithm;
}

}  // namespace

Sha256 sha256(std::string_view bytes) {
  static BCRYPT_ALG_HANDLE algorithm = openSha256();
  BCRYPT_HASH_HANDLE state = nullptr;
  checkBcrypt(BCryptCreateHash(algorithm, &state, nullptr, 0, nullptr, 0, 0));
  const std::unique_ptr<void, decltype(&BCryptDestroyHash)> owner(state, BCryptDestroyHash);
  // A call takes a 32-bit size.
  constexpr size_t kPieceSize = size_t{1} << 30;
  for (size_t at = 0; at < bytes.size(); at += kPieceSize) {
    const std::string_view piece = bytes.substr(at, kPieceSize);
    checkBcrypt(BCryptHashData(state, reinterpret_cast<PUCHAR>(const_cast<char*>(piece.data())),
                               static_cast<ULONG>(piece.size()), 0));
  }
  Sha256 hash;
  checkBcrypt(BCryptFinishHash(state, hash.data(), static_cast<ULONG>(hash.size()), 0));
  return hash;
}

}  // namespace kflags
