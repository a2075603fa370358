// Chooses a few values of an unlisted switch: one for each way in which the comparisons that read
// it can come out, while the other switches keep their given values.
#pragma once

#include "space/comparisons.h"

namespace kflags {

struct Samples {
  std::vector<Value> values;  // The nearest to the given value comes first.
  bool areComplete;           // No other value would make any comparison come out differently.
};

class Sampler {
 public:
  Sampler(const SwitchSlots& slots, const Comparisons& comparisons);

  Samples samplesOf(size_t index);

 private:
  // A comparison of a source or of the manifest.
  struct Test {
    std::function<int()> outcome;  // For `values_`.
    std::vector<size_t> reads;
    std::vector<Value> constants;
    bool isThreshold;  // Its outcome changes only at its constants.
  };

  void add(Test test);
  void addTestsIn(const Node& node);
  bool recompute(size_t index);
  [[nodiscard]] std::vector<size_t> followersOf(size_t index) const;

  const SwitchSlots& slots_;
  const Manifest& manifest_;
  std::vector<Value> values_;  // By switch, like the next three.
  std::vector<std::vector<size_t>> testsOf_;
  std::vector<std::vector<size_t>> readersOf_;  // The switches whose expressions read it.
  std::vector<size_t> ranks_;                   // In the order of evaluation.
  std::vector<Test> tests_;
};

}  // namespace kflags
