// Finds a point of a linked conjunction. It starts where all the diagrams hold, and mends one
// broken link at a time by fixing its variables, with backtracking.
#include "kflags/branches/conjunction.h"
#include "kflags/support/process.h"

namespace kflags {

class Conjunction::Search {
 public:
  Search(const Conjunction& rules, const Formula& goal, std::span<const uint32_t> costs)
      : rules_(rules), goal_(goal), costs_(costs) {}

  std::optional<Point> from(const Point& point) {
    constexpr size_t kMostSteps = 200'000;
    throwIfInterrupted();
    if (++steps_ > kMostSteps) throw TooHard();
    const std::optional<Variables> culprits = fewestCulpritsAt(point);
    if (!culprits) return point;
    // One of them has to change. Each turn keeps those that the turns before it have changed.
    const size_t mark = fixed_.size();
    std::optional<Point> found;
    for (auto culprit = culprits->begin(); culprit != culprits->end() && !found; ++culprit) {
      const bool value = *culprit < std::ssize(point) && point[*culprit];
      Point next = point;
      if (fix(*culprit, !value, next)) found = from(next);
      fixed_.pop_back();
      fixed_.push_back({*culprit, partWith(*culprit, value)});
    }
    fixed_.erase(fixed_.begin() + static_cast<ptrdiff_t>(mark), fixed_.end());
    return found;
  }

 private:
  struct Fixed {
    Variable variable;
    Formula part;  // What is left of its diagram.
  };

  // The variables that are not fixed, and that break one formula. Nothing if none is broken.
  [[nodiscard]] std::optional<Variables> fewestCulpritsAt(const Point& point) const {
    std::optional<Variables> fewest;
    const auto consider = [&](const Formula& formula) {
      if (formula.holdsAt(point)) return;
      Variables culprits = formula.pathAt(point);
      std::erase_if(culprits, [&](Variable one) {
        return std::ranges::find(fixed_, one, &Fixed::variable) != fixed_.end();
      });
      if (!fewest || culprits.size() < fewest->size()) fewest = std::move(culprits);
    };
    consider(goal_);
    std::ranges::for_each(rules_.links_, consider);
    return fewest;
  }

  [[nodiscard]] size_t partOf(Variable variable) const {
    return variable < std::ssize(rules_.partOf_) ? rules_.partOf_[variable] : kNoPart;
  }

  [[nodiscard]] Formula partWith(Variable variable, bool value) const {
    const size_t part = partOf(variable);
    const auto latest = std::find_if(fixed_.rbegin(), fixed_.rend(), [&](const Fixed& one) {
      return partOf(one.variable) == part;
    });
    Formula literal = Formula::of(variable, value);
    if (part == kNoPart) return literal;
    return literal & (latest != fixed_.rend() ? latest->part : rules_.parts_[part].formula);
  }

  // Moves the point to where the variable's diagram holds with that value. False if it cannot.
  bool fix(Variable variable, bool value, Point& point) {
    fixed_.push_back({variable, partWith(variable, value)});
    if (fixed_.back().part.isFalse()) return false;
    const size_t part = partOf(variable);
    for (const Variable one :
         part == kNoPart ? Variables{variable} : rules_.parts_[part].variables) {
      if (one < std::ssize(point)) point[one] = false;
    }
    fixed_.back().part.satisfyCheaply(costs_, point);
    return true;
  }

  const Conjunction& rules_;
  const Formula& goal_;
  std::span<const uint32_t> costs_;
  std::vector<Fixed> fixed_;
  size_t steps_ = 0;
};

std::optional<Point> Conjunction::searchFrom(const Point& start, const Formula& formula,
                                             std::span<const uint32_t> costs) const {
  return isFalse_ ? std::nullopt : Search(*this, formula, costs).from(start);
}

}  // namespace kflags
