#pragma once

#include <cstddef>

struct Particle {
  REAL position[DIMENSIONS];
#ifdef CHARGED
  REAL charge;
#endif
};

struct Seen {
  size_t realSize;
  int dimensions;
  bool charged;
  size_t particleSize;
};

// What the compiler of the file that uses this macro sees.
#define SEEN_HERE (Seen{sizeof(REAL), DIMENSIONS, KFLAG(CHARGED), sizeof(Particle)})

// What the kernel sees; on a machine with no GPU, what nvcc's host pass sees.
Seen seenByNvcc();
