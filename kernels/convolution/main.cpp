// Compares the device's result with three plain passes on the CPU.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <random>

#include "convolution.h"

static Floats along(int stride, int size, const Floats& in, const Floats& taps) {
  Floats out(in.size());
  for (int i = 0; i < static_cast<int>(in.size()); ++i) {
    const int at = i / stride % size;
    for (int t = 0; t < kflags::kTaps; ++t) {
      const int from = at + t - kflags::kRadius;
      const bool wraps = kflags::kBorder == kflags::Border::kWrap;
      const int inside = wraps ? (from % size + size) % size : std::clamp(from, 0, size - 1);
      out[i] += taps[t] * in[i + (inside - at) * stride];
    }
  }
  return out;
}

int main() try {
  std::minstd_rand random(1);
  const auto next = [&] { return std::generate_canonical<float, 24>(random); };
  Floats volume(size_t{SIZE_X} * SIZE_Y * SIZE_Z);
  Floats taps(TAPS);
  std::generate(volume.begin(), volume.end(), next);
  std::generate(taps.begin(), taps.end(), [&] { return (0.5f + next()) / TAPS; });

  const Result result = convolveOnDevice(volume, taps);
  if (result.device.empty()) {
    std::puts("convolution: no device");
    return 77;
  }
  const Floats expected = along(SIZE_X * SIZE_Y, SIZE_Z,
                                along(SIZE_X, SIZE_Y, along(1, SIZE_X, volume, taps), taps), taps);
  size_t wrong = 0;
  for (size_t i = 0; i < volume.size(); ++i)
    wrong += std::abs(result.volume[i] - expected[i]) < 1e-5f ? 0 : 1;
  std::printf("convolution: radius %d on %s: %zu of %zu values match the CPU reference\n", RADIUS,
              result.device.c_str(), volume.size() - wrong, volume.size());
  return wrong == 0 ? 0 : 1;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "convolution: %s\n", failure.what());
  return 1;
}
