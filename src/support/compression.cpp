#include "kflags/support/compression.h"

#include <zstd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <new>

namespace kflags {
namespace {

constexpr int kCompressionLevel = 1;
// zstd's densest block takes four bytes to repeat one byte ZSTD_BLOCKSIZE_MAX times.
constexpr uint64_t kHighestRatio = ZSTD_BLOCKSIZE_MAX / 4;

}  // namespace

std::string compressed(std::string_view bytes) {
  const std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(),
                                                                     ZSTD_freeCCtx);
  if (!context) throw std::bad_alloc();
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, kCompressionLevel);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string frame(ZSTD_compressBound(bytes.size()), '\0');
  const size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), bytes.data(), bytes.size());
  // With a buffer of that size, only an allocation can fail.
  if (ZSTD_isError(size) != 0) throw std::bad_alloc();
  frame.resize(size);
  return frame;
}

std::optional<std::string> decompressed(std::string_view frame, uint64_t largest) {
  // zstd's values for an unknown size and for a bad header are above the limit too.
  const uint64_t size = ZSTD_getFrameContentSize(frame.data(), frame.size());
  if (size > std::min(largest, frame.size() * kHighestRatio)) return std::nullopt;
  std::string bytes(size, '\0');
  if (ZSTD_decompress(bytes.data(), bytes.size(), frame.data(), frame.size()) != size)
    return std::nullopt;
  return bytes;
}

}  // namespace kflags
