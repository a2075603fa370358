// Measures the time since it was made.
#pragma once

#include <chrono>
#include <cstdint>

namespace kflags {

class Stopwatch {
 public:
  [[nodiscard]] int64_t milliseconds() const {
    return (std::chrono::steady_clock::now() - start_) / std::chrono::milliseconds(1);
  }
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace kflags
