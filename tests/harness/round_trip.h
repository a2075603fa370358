// Takes values through each real compiler, and reads back the bytes that it made of them.
#pragma once

#include "harness.h"

namespace kflags {

struct Sample {
  std::string type;   // As in the manifest.
  std::string json;   // Its default.
  std::string bytes;  // What a compiler must make of it; for a token, its text without spaces.
};

template <typename T>
std::string bytesOf(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Checks the host compiler, both passes of nvcc, NVRTC and each OpenCL platform: by the header
// (macros and constants), and by the option strings.
void checkRoundTrip(const std::vector<Sample>& samples);

// Likewise for both passes of hipcc or of clang, and for hiprtc.
void checkOffloadRoundTrip(const std::vector<Sample>& samples);

}  // namespace kflags
