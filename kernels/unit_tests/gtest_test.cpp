#include <gtest/gtest.h>

#include "particles.h"

TEST(Particles, TheTestsAndTheKernelAgree) {
  const Seen kernel = seenByNvcc();
  EXPECT_EQ(kernel.realSize, sizeof(REAL));
  EXPECT_EQ(kernel.dimensions, kflags::kDimensions);
  EXPECT_EQ(kernel.charged, kflags::kCharged);
  EXPECT_EQ(kernel.particleSize, sizeof(Particle));
}
