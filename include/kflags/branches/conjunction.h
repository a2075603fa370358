// Many formulas that must all hold. Formulas that share no variable stay apart, as their product
// could be far larger than their sum.
#pragma once

#include "kflags/branches/formula.h"

namespace kflags {

class Conjunction {
 public:
  // Afterwards, the conjunction may be false.
  void require(const Formula& formula);

  // Does nothing and returns false if the result would be false. To stay small, this may require
  // just one of the ways in which the formula can hold.
  bool tryToMeet(const Formula& formula);

  [[nodiscard]] bool isFalse() const { return isFalse_; }
  [[nodiscard]] bool allows(const Formula& formula) const;

  // All that the conjunction says about these variables.
  [[nodiscard]] Formula about(const Variables& variables) const;

  // For a conjunction that is not false. `costs` has the price of making each variable true.
  [[nodiscard]] Point cheapestPoint(std::span<const uint32_t> costs) const;

 private:
  struct Part {
    Formula formula;
    Variables variables;  // Empty once the part has been merged into another.
  };

  [[nodiscard]] std::vector<size_t> partsOf(const Variables& variables) const;
  [[nodiscard]] Formula with(const std::vector<size_t>& parts, Formula formula) const;
  [[nodiscard]] bool allowsWithin(std::vector<size_t> parts, const Formula& formula) const;
  [[nodiscard]] size_t widestOf(const std::vector<size_t>& parts) const;
  void merge(const std::vector<size_t>& parts, const Variables& variables, Formula product);
  void requirePath(const Formula& formula, const Formula& product);

  static constexpr size_t kNoPart = SIZE_MAX;
  std::vector<Part> parts_;
  std::vector<size_t> partOf_;  // By variable.
  bool isFalse_ = false;
};

}  // namespace kflags
