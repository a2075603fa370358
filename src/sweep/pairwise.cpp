// Greedy covering: each row starts from a pair that is still missing, and is the best of some
// tries.
#include <numeric>

#include "solver.h"

namespace kflags {
namespace {

constexpr size_t kMostPairedValues = 4000;

// Here a value is known by its place among the values of all axes. The pair of a value with itself
// stands for that value alone, which may have no valid partner.
class Coverer {
 public:
  Coverer(Space& space, Dice& dice) : space_(space), dice_(dice), solver_(space, dice) {
    for (size_t axis = 0; axis < space.axes().size(); ++axis) {
      starts_.push_back(axisOf_.size());
      axisOf_.resize(axisOf_.size() + space.axes()[axis].values.size(), axis);
    }
    const size_t count = axisOf_.size();
    if (count > kMostPairedValues)
      throw Error(
          strf("--pairwise takes at most {} values in all, not {}", kMostPairedValues, count));
    missing_.assign(count, std::vector<bool>(count));
    missingWith_.resize(count);
    for (size_t a = 0; a < count; ++a) {
      for (size_t b = 0; b < count; ++b) {
        missing_[a][b] = a == b || axisOf_[a] != axisOf_[b];
        missingWith_[a] += missing_[a][b] ? 1 : 0;
      }
    }
    tries_ = std::clamp<size_t>(1'000'000 / (count * starts_.size()), 1, 50);
  }

  Covering cover() {
    for (size_t a = 0; a < axisOf_.size(); ++a) {
      for (size_t b = axisOf_.size(); b-- > a;) {
        if (missing_[a][b]) addRowWith(a, b);
      }
    }
    return std::move(covering_);
  }

 private:
  void strike(size_t a, size_t b) {
    missing_[a][b] = false;
    missing_[b][a] = false;
    --missingWith_[a];
    if (a != b) --missingWith_[b];
  }

  template <typename Visit>
  void forEachMissingPair(const Row& row, const Visit& visit) {
    std::vector<size_t> values;
    for (size_t axis = 0; axis < row.size(); ++axis) {
      if (!space_.isActive(axis, row)) continue;
      values.push_back(starts_[axis] + row[axis]);
      for (const size_t other : values) {
        if (missing_[values.back()][other]) visit(values.back(), other);
      }
    }
  }

  // Takes the value that adds most pairs, of those that leave the row a way to be valid.
  void choose(size_t axis, Row& row, const std::vector<size_t>& active) {
    std::vector<std::array<uint64_t, 4>> ranked;
    for (size_t value = 0; value < space_.axes()[axis].values.size(); ++value) {
      const size_t own = starts_[axis] + value;
      uint64_t gain = 0;
      for (size_t other = 0; other < row.size(); ++other)
        gain += row[other] != kUnset && missing_[own][starts_[other] + row[other]] ? 1 : 0;
      ranked.push_back({gain, missingWith_[own], dice_.below(1024), value});
    }
    std::sort(ranked.rbegin(), ranked.rend());
    for (const auto& candidate : ranked) {
      row[axis] = candidate[3];
      if (Row trial = row; solver_.completeAround(axis, trial, active)) return;
    }
  }

  void addRowWith(size_t a, size_t b) {
    const std::vector<size_t> active = {axisOf_[a], axisOf_[b]};
    Row start(starts_.size(), kUnset);
    for (const size_t value : {a, b}) start[axisOf_[value]] = value - starts_[axisOf_[value]];
    if (Row trial = start; !solver_.complete(trial, active)) return strike(a, b);

    std::vector<size_t> order(start.size());
    std::iota(order.begin(), order.end(), 0);
    Row best;
    size_t mostGain = 0;
    for (size_t attempt = 0; attempt < tries_; ++attempt) {
      Row row = start;
      for (size_t i = 0; i < order.size(); ++i) {
        std::swap(order[i], order[i + dice_.below(order.size() - i)]);
        if (row[order[i]] == kUnset) choose(order[i], row, active);
      }
      size_t gain = 0;
      forEachMissingPair(row, [&](size_t /*a*/, size_t /*b*/) { ++gain; });
      if (gain > mostGain) best = row;
      mostGain = std::max(gain, mostGain);
    }
    forEachMissingPair(best, [&](size_t first, size_t second) {
      strike(first, second);
      covering_.pairs += first != second ? 1 : 0;
    });
    covering_.rows.push_back(std::move(best));
  }

  Space& space_;
  Dice& dice_;
  Solver solver_;
  std::vector<size_t> starts_;  // Each axis's first value.
  std::vector<size_t> axisOf_;
  std::vector<std::vector<bool>> missing_;
  std::vector<uint64_t> missingWith_;
  size_t tries_;
  Covering covering_;
};

}  // namespace

Covering coverPairs(Space& space, Dice& dice) { return Coverer(space, dice).cover(); }

}  // namespace kflags
