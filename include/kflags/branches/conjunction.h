// Many formulas that must all hold. Formulas that share no variable stay apart, as their product
// could be far larger than their sum.
#pragma once

#include <optional>

#include "kflags/branches/formula.h"

namespace kflags {

class Conjunction {
 public:
  enum class Form {
    kMerged,  // Formulas that share a variable become one diagram, however large.
    // The diagrams stay small, and the formulas that would join them are kept as links. Each
    // question is then a search, which may throw TooHard.
    kLinked,
  };
  explicit Conjunction(Form form = Form::kMerged) : form_(form) {}

  // Afterwards, the conjunction may be false.
  void require(const Formula& formula);

  // Does nothing and returns false if the result would be false. To stay small, this may require
  // just one of the ways in which the formula can hold.
  bool tryToMeet(const Formula& formula);

  [[nodiscard]] bool isFalse() const { return isFalse_; }
  [[nodiscard]] bool allows(const Formula& formula) const;

  // What the diagrams of these variables say. The conjunction implies it.
  [[nodiscard]] Formula about(const Variables& variables) const;

  // For a conjunction that is not false. `costs` has the price of making each variable true. In the
  // linked form, a still cheaper point may exist.
  [[nodiscard]] Point cheapestPoint(std::span<const uint32_t> costs) const;

 private:
  struct Part {
    Formula formula;
    Variables variables;  // Empty once the part has been merged into another.
  };
  class Search;

  [[nodiscard]] std::vector<size_t> partsOf(const Variables& variables) const;
  [[nodiscard]] Formula with(const std::vector<size_t>& parts, Formula formula) const;
  [[nodiscard]] bool allowsWithin(std::vector<size_t> parts, const Formula& formula) const;
  [[nodiscard]] size_t widestOf(const std::vector<size_t>& parts) const;
  void merge(const std::vector<size_t>& parts, const Variables& variables, Formula product);
  bool tryToMerge(const Formula& formula);
  void requirePath(const Formula& formula, const Point& point);

  // A point of the conjunction at which the formula holds. `start` satisfies all the parts.
  [[nodiscard]] std::optional<Point> searchFrom(const Point& start, const Formula& formula,
                                                std::span<const uint32_t> costs = {}) const;

  static constexpr size_t kNoPart = SIZE_MAX;
  Form form_;
  std::vector<Part> parts_;
  std::vector<size_t> partOf_;  // By variable.
  bool isFalse_ = false;
  std::vector<Formula> links_;  // These two are for the linked form.
  Point witness_;               // The conjunction holds here.
};

}  // namespace kflags
