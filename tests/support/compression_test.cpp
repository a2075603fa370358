#include "kflags/support/compression.h"

#include "harness.h"

namespace kflags {

TEST_CASE("compressed bytes come back whole", "[quick]") {
  const std::string zeros(5'000'000, '\0');
  CHECK(compressed(zeros).size() < 1000);
  for (const std::string& bytes : {std::string(), std::string("a\0b", 3), zeros}) {
    const bool isSame = decompressed(compressed(bytes)) == bytes;
    CHECK(isSame);
  }
}

TEST_CASE("a damaged frame never gives other bytes", "[quick]") {
  const std::string text = "the quick brown fox, the quick brown fox, and the lazy dog";
  const std::string frame = compressed(text);
  for (size_t at = 0; at < frame.size(); ++at) {
    CHECK(!decompressed(frame.substr(0, at)));
    std::string damaged = frame;
    damaged[at] ^= 0x10;
    CHECK(decompressed(damaged).value_or(text) == text);
  }
  CHECK(!decompressed(frame + "x"));
  // A header that claims a terabyte, and an empty block.
  CHECK(!decompressed(std::string("\x28\xb5\x2f\xfd\xe0\0\0\0\0\0\1\0\0\1\0\0", 16)));
}

}  // namespace kflags
