// Boolean functions of numbered variables. They are binary decision diagrams, and BuDDy does the
// work. Only one thread may use them.
#pragma once

#include <span>

#include "kflags/support/diagnostics.h"

namespace kflags {

using Variable = int;
using Variables = std::vector<Variable>;
using Point = std::vector<bool>;  // A value for each variable.

// A diagram has grown beyond the solver's limit. The solver is of no further use.
struct TooHard : std::exception {};

// Holds the memory of all formulas, and must outlive them. There can be only one at a time.
class FormulaSolver {
 public:
  FormulaSolver();
  FormulaSolver(const FormulaSolver&) = delete;
  FormulaSolver& operator=(const FormulaSolver&) = delete;
  ~FormulaSolver();

  // Returns the first of `count` consecutive new variables. Diagrams test variables in this order.
  Variable addVariables(int count);
  [[nodiscard]] int variableCount() const { return used_; }

 private:
  int used_ = 0;
};

// Each operation may throw TooHard, or Interrupted.
class Formula {
 public:
  Formula() = default;  // False.
  static Formula constant(bool truth);
  static Formula of(Variable variable, bool truth = true);
  static Formula choice(const Formula& test, const Formula& ifTrue, const Formula& ifFalse);

  Formula(const Formula& other);
  Formula(Formula&& other) noexcept;
  Formula& operator=(Formula other) noexcept;
  ~Formula();

  Formula operator!() const;
  Formula operator&(const Formula& other) const;
  Formula operator|(const Formula& other) const;
  Formula& operator&=(const Formula& other) { return *this = *this & other; }
  Formula& operator|=(const Formula& other) { return *this = *this | other; }
  [[nodiscard]] Formula without(const Formula& other) const;
  [[nodiscard]] Formula implying(const Formula& other) const;
  [[nodiscard]] Formula matching(const Formula& other) const;  // True where the two agree.

  // The formula holds for some values of these variables, or for all their values.
  [[nodiscard]] Formula forSome(const Variables& variables) const;
  [[nodiscard]] Formula forAll(const Variables& variables) const;

  // Equal functions are equal formulas, and have the same id for as long as one of them lives.
  bool operator==(const Formula& other) const { return node_ == other.node_; }
  [[nodiscard]] int id() const { return node_; }
  [[nodiscard]] bool isFalse() const { return node_ == 0; }
  [[nodiscard]] bool isTrue() const { return node_ == 1; }
  // Whether both can hold. This stops at the first such point, and makes no nodes.
  [[nodiscard]] bool meets(const Formula& other) const;

  [[nodiscard]] bool holdsAt(const Point& point) const;
  [[nodiscard]] Variables variables() const;  // Those that it depends on, in order.
  [[nodiscard]] size_t nodeCount() const;

  // The variables that decide the formula at the point.
  [[nodiscard]] Variables pathAt(const Point& point) const;
  // Whether it is a conjunction of variables and their negations.
  [[nodiscard]] bool isCube() const;

  // For a formula that is not false, and a point at which its variables are false: makes true those
  // that satisfy it at the least cost. A variable beyond the end of `costs` costs nothing.
  void satisfyCheaply(std::span<const uint32_t> costs, Point& point) const;

 private:
  explicit Formula(int node);

  int node_ = 0;
};

inline Formula always() { return Formula::constant(true); }

}  // namespace kflags
