#include "solver.h"

#include <numeric>

#include "kflags/support/process.h"

namespace kflags {
namespace {

constexpr uint64_t kMostSteps = 20'000'000;

}  // namespace

Solver::Solver(Space& space, Dice& dice)
    : space_(space), dice_(dice), groupOf_(space.axes().size()), groups_(groupOf_.size()) {
  std::iota(groupOf_.begin(), groupOf_.end(), 0);
  for (const Space::Test& test : space.tests()) {
    for (const size_t axis : test.axes) {
      const size_t from = groupOf_[axis];
      const size_t to = groupOf_[test.axes[0]];
      if (from != to) std::replace(groupOf_.begin(), groupOf_.end(), from, to);
    }
  }
  for (Space::Test& test : space.tests())
    groups_[groupOf_[test.axes.empty() ? 0 : test.axes[0]]].push_back(&test);
}

// Backtracks, and goes on with the axis that one test leaves the fewest values for.
bool Solver::search(const std::vector<Space::Test*>& tests, Row& row) {
  throwIfInterrupted();
  const auto isUnset = [&](size_t axis) { return row[axis] == kUnset; };
  std::pair<size_t, size_t> fewest = {SIZE_MAX, 0};  // The test's unset axes, then the values.
  size_t next = 0;
  for (Space::Test* test : tests) {
    const size_t unset = std::count_if(test->axes.begin(), test->axes.end(), isUnset);
    if (unset == 0) {
      if (!space_.passes(*test, row)) return false;
      continue;
    }
    const size_t axis = *std::find_if(test->axes.begin(), test->axes.end(), isUnset);
    size_t values = space_.axes()[axis].values.size();
    if (unset == 1) {
      steps_ += values;
      for (row[axis] = values; row[axis]-- > 0;) values -= space_.passes(*test, row) ? 0 : 1;
    }  // Counting down past 0 has left row[axis] at kUnset again.
    if (std::pair(unset, values) < fewest) {
      fewest = {unset, values};
      next = axis;
    }
  }
  if (fewest.first == SIZE_MAX) return true;
  if (fewest.second == 0) return false;
  if (++steps_ > kMostSteps)
    throw Error("the constraints are too tangled to find a valid combination",
                "sweep fewer switches");
  const size_t count = space_.axes()[next].values.size();
  const size_t start = dice_.below(count);
  for (size_t offset = 0; offset < count; ++offset) {
    row[next] = (start + offset) % count;
    if (search(tests, row)) return true;
  }
  row[next] = kUnset;
  return false;
}

bool Solver::completeAround(size_t axis, Row& row, const std::vector<size_t>& active) {
  std::vector<Space::Test*> tests = groups_[groupOf_[axis]];
  for (const size_t other : active) {
    if (groupOf_[other] == groupOf_[axis]) tests.push_back(&space_.activity(other));
  }
  steps_ = 0;
  return search(tests, row);
}

bool Solver::complete(Row& row, const std::vector<size_t>& active) {
  for (size_t axis = 0; axis < row.size(); ++axis) {
    if (groupOf_[axis] == axis && !completeAround(axis, row, active)) return false;
  }
  for (size_t axis = 0; axis < row.size(); ++axis) {
    if (row[axis] == kUnset) row[axis] = dice_.below(space_.axes()[axis].values.size());
  }
  return true;
}

}  // namespace kflags
