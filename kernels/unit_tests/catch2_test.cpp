#if CATCH2_VERSION == 3
#include <catch2/catch_test_macros.hpp>
#else
#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>
#endif

#include "particles.h"

TEST_CASE("the tests and the kernel agree") {
  const Seen kernel = seenByNvcc();
  CHECK(kernel.realSize == sizeof(REAL));
  CHECK(kernel.dimensions == kflags::kDimensions);
  CHECK(kernel.charged == kflags::kCharged);
  CHECK(kernel.particleSize == sizeof(Particle));
}
