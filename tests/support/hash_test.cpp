#include "harness.h"
#include "kflags/support/record.h"

namespace kflags {

TEST_CASE("hashOf is the first half of SHA-256", "[quick]") {
  CHECK(hashOf({}).hex() == "e3b0c44298fc1c149afbf4c8996fb924");
  CHECK(hashOf("abc").hex() == "ba7816bf8f01cfea414140de5dae2223");
  CHECK(hashOf(std::string(1'000'000, 'a')).hex() == "cdc76e5c9914fb9281a1c7e284d73e67");
}

TEST_CASE("nameHash is XXH3, so that generated names never change", "[quick]") {
  CHECK(nameHash({}).hex() == "99aa06d3014798d86001c324468d497f");
  CHECK(nameHash("abc").hex() == "06b05ab6733a618578af5f94892f3950");
}

TEST_CASE("records are little-endian, with lengths of 64 bits", "[quick]") {
  CHECK(encode(uint32_t{0x01020304}, "ab") == std::string("\4\3\2\1\2\0\0\0\0\0\0\0ab", 14));
}

}  // namespace kflags
