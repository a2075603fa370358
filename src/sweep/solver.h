// Finds valid rows in a space that is too large to walk.
#pragma once

#include <random>

#include "kflags/sweep/space.h"

namespace kflags {

inline constexpr uint32_t kUnset = UINT32_MAX;

// The same numbers on every system, which the standard distributions do not promise.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  uint64_t below(uint64_t limit) { return engine_() % limit; }

 private:
  std::mt19937_64 engine_;
};

class Solver {
 public:
  Solver(Space& space, Dice& dice);

  // Whether the unset axes that share tests with `axis` have values that make the row valid, and
  // the axes in `active` active. If so, it sets them. Throws if the search takes too long.
  bool completeAround(size_t axis, Row& row, const std::vector<size_t>& active);

  // The same for all axes; those that no test reads get random values.
  bool complete(Row& row, const std::vector<size_t>& active);

 private:
  bool search(const std::vector<Space::Test*>& tests, Row& row);

  Space& space_;
  Dice& dice_;
  std::vector<size_t> groupOf_;  // By axis. No test reads two groups.
  std::vector<std::vector<Space::Test*>> groups_;
  uint64_t steps_ = 0;
};

struct Covering {
  std::vector<Row> rows;
  uint64_t pairs = 0;
};

// Few rows that hold each pair of values that any valid row has, with both switches active.
Covering coverPairs(Space& space, Dice& dice);

}  // namespace kflags
