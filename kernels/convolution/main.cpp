// Compares the device's result with three plain passes on the CPU.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <limits>
#include <random>

#include "convolution.h"

template <typename Elements>
static Elements along(int stride, int size, const Elements& in, const Elements& taps) {
  Elements out(in.size());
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

template <typename Element>
static Bytes bytesOf(const std::vector<Element>& elements) {
  const char* start = reinterpret_cast<const char*>(elements.data());
  return {start, start + elements.size() * sizeof(Element)};
}

template <typename Element>
static int compare(const char* type) {
  std::minstd_rand random(1);
  const auto next = [&] { return std::generate_canonical<Element, 53>(random); };
  std::vector<Element> volume(SIZE_X * SIZE_Y * SIZE_Z);
  std::vector<Element> taps(TAPS);
  std::generate(volume.begin(), volume.end(), next);
  std::generate(taps.begin(), taps.end(), [&] { return (0.5f + next()) / TAPS; });

  const Result result = convolveOnDevice(bytesOf(volume), bytesOf(taps));
  if (result.device.empty()) {
    std::puts("convolution: no device");
    return 77;
  }
  const auto expected = along(SIZE_X * SIZE_Y, SIZE_Z,
                              along(SIZE_X, SIZE_Y, along(1, SIZE_X, volume, taps), taps), taps);
  std::memcpy(volume.data(), result.volume.data(), result.volume.size());
  size_t wrong = 0;
  for (size_t i = 0; i < volume.size(); ++i)
    wrong +=
        std::abs(volume[i] - expected[i]) < 80 * std::numeric_limits<Element>::epsilon() ? 0 : 1;
  std::printf("convolution: radius %d, %s, on %s: %zu of %zu values match the CPU reference\n",
              RADIUS, type, result.device.c_str(), volume.size() - wrong, volume.size());
  return wrong == 0 ? 0 : 1;
}

int main(int count, char** words) try {
  takeArguments({words + 1, words + count});
  return kflags::kReal == kflags::Real::kDouble ? compare<double>("double")
                                                : compare<float>("float");
} catch (const std::exception& failure) {
  std::fprintf(stderr, "convolution: %s\n", failure.what());
  return 1;
}
