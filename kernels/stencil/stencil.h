#pragma once

constexpr int kFields = 8;
constexpr double kSpacing = 2 * 3.141592653589793 / kflags::kCells;

struct Terms {
  bool advect, diffuse, decay;
  double speed, viscosity;
};

#define TERMS(n)                                                                   \
  Terms {                                                                          \
    kflags::kAdvect##n, kflags::kDiffuse##n, kflags::kDecay##n, kflags::kSpeed##n, \
        kflags::kViscosity##n                                                      \
  }
#define ALL_TERMS \
  { TERMS(0), TERMS(1), TERMS(2), TERMS(3), TERMS(4), TERMS(5), TERMS(6), TERMS(7) }

// The rate of change of each field on a periodic line. Both arrays are on the device.
void launchRates(const double* fields, double* rates);
