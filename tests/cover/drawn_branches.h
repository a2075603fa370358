// Makes up a manifest, and sources whose conditionals test its switches in many ways.
#pragma once

#include <random>

#include "harness.h"

namespace kflags {

// Each branch starts with a word of its own, which only a preprocessor can take.
class DrawnBranches {
 public:
  explicit DrawnBranches(unsigned seed);

  // With more elements for its "constraints".
  [[nodiscard]] std::string manifest(const Strings& constraints = {}) const;
  Strings drawDefines();  // NAME=VALUE. They need not be valid.

  static std::string markOf(const std::string& file, const std::string& line);

  Files files;
  Strings marks;

 private:
  bool oneIn(unsigned count) { return random_() % count == 0; }
  std::string anyOf(std::string_view choices);  // They have `;` between them.
  std::string operand(int depth);
  std::string test(int depth);
  void addBlock(const std::string& file, int depth, size_t firstHeader, Strings& lines);
  void addConditional(const std::string& file, int depth, size_t firstHeader, Strings& lines);

  std::mt19937 random_;
  std::string switches_;
  Strings constraints_;
  std::string rest_;
};

}  // namespace kflags
