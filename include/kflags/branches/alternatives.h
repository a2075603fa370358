// A disjunction that is kept in pieces, as the diagram of the whole could be very large.
#pragma once

#include "kflags/branches/conjunction.h"

namespace kflags {

class Alternatives {
 public:
  void add(const Formula& way) {
    constexpr size_t kLargestPiece = 100;  // In nodes.
    if (way.isFalse() || isTrue()) return;
    Formula merged = pieces_.empty() ? way : pieces_.back() | way;
    if (merged.isTrue()) pieces_.clear();
    if (pieces_.empty() || (merged != pieces_.back() && merged.nodeCount() > kLargestPiece)) {
      pieces_.push_back(pieces_.empty() ? merged : way);
    } else {
      pieces_.back() = std::move(merged);
    }
  }

  [[nodiscard]] bool isFalse() const { return pieces_.empty(); }
  [[nodiscard]] bool isTrue() const { return !pieces_.empty() && pieces_[0].isTrue(); }
  [[nodiscard]] bool holdsAt(const Point& point) const {
    return std::ranges::any_of(pieces_, [&](const Formula& one) { return one.holdsAt(point); });
  }
  [[nodiscard]] bool isAllowedBy(const Conjunction& rules) const {
    return std::ranges::any_of(pieces_, [&](const Formula& one) { return rules.allows(one); });
  }
  [[nodiscard]] const std::vector<Formula>& pieces() const { return pieces_; }

 private:
  std::vector<Formula> pieces_;
};

}  // namespace kflags
