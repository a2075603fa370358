// Makes up a small project of hostile headers, and changes it a little at a time.
#pragma once

#include <random>

#include "harness.h"

namespace kflags {

class RandomHeaders {
 public:
  explicit RandomHeaders(unsigned seed);

  // In one pass only, as __CUDA_ARCH__ is.
  static constexpr const char* kPassMacro = "ONE_PASS";

  // a.cpp, the headers in inc, and those of the toolchain in sys.
  [[nodiscard]] Files files() const;
  [[nodiscard]] std::string manifest() const;

  // Changes a switch or a line of the project, and says how.
  std::string change();

  // After a change has been taken back, the next one must be another.
  void continueFrom(const RandomHeaders& other) { random_ = other.random_; }

 private:
  size_t below(size_t count) { return random_() % count; }
  std::string pick(const Strings& choices) { return choices[below(choices.size())]; }
  std::string name();
  std::string term();
  std::string condition(int depth = 0);
  std::string body();
  std::string oddLine();
  std::string plainLine(size_t file);
  void addLines(size_t file, int depth, size_t count);

  std::mt19937 random_;
  size_t oddness_;  // In how many of a hundred lines.
  bool pastes_;  // Pasting hides most of what the tier could tell apart, so only some projects do.
  std::vector<Strings> lines_;
  std::map<std::string, std::string> values_;
};

}  // namespace kflags
