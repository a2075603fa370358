#pragma once

namespace heat {

#ifdef DOUBLE_PRECISION
using Real = double;
#else
using Real = float;
#endif

struct Rod {
  Real temperatures[CELLS];
};

// The size of a Rod, as each part of the library sees it.
int sizeInHostCode();
int sizeInCudaCode();

// Lets heat flow for one step. False if there is no GPU.
bool step(Rod& rod);

}  // namespace heat
