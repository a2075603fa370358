// The value of a switch or of an expression.
#pragma once

#include <stdexcept>
#include <utility>

#include "kflags/portable/integer.h"

namespace kflags {

// Holds a bool, an Integer, a double or a std::string. A float is held as the double that equals
// it; an enum or a token as its text. As a std::variant, it would be a quarter of the time that a
// program takes to compile the run-time header.
class Value {
 public:
  enum class Kind { kBool, kInteger, kReal, kText };

  Value() = default;
  Value(bool truth) : truth_(truth) {}
  Value(Integer integer) : kind_(Kind::kInteger), integer_(integer) {}
  Value(double real) : kind_(Kind::kReal), real_(real) {}
  Value(std::string text) : kind_(Kind::kText), text_(std::move(text)) {}
  Value(const char*) = delete;  // It would become a bool.

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool holdsBool() const { return kind_ == Kind::kBool; }
  [[nodiscard]] bool holdsInteger() const { return kind_ == Kind::kInteger; }
  [[nodiscard]] bool holdsReal() const { return kind_ == Kind::kReal; }
  [[nodiscard]] bool holdsText() const { return kind_ == Kind::kText; }

  // Each throws if the value is of another kind.
  [[nodiscard]] bool truth() const { return expecting(Kind::kBool).truth_; }
  [[nodiscard]] Integer integer() const { return expecting(Kind::kInteger).integer_; }
  [[nodiscard]] double real() const { return expecting(Kind::kReal).real_; }
  [[nodiscard]] const std::string& text() const { return expecting(Kind::kText).text_; }

  // Values of different kinds are never equal, and are ordered by their kinds.
  friend bool operator<(const Value& a, const Value& b) {
    if (a.kind_ != b.kind_) return a.kind_ < b.kind_;
    return (!a.truth_ && b.truth_) || a.integer_ < b.integer_ || a.real_ < b.real_ ||
           a.text_ < b.text_;
  }
  friend bool operator>(const Value& a, const Value& b) { return b < a; }
  friend bool operator<=(const Value& a, const Value& b) { return !(b < a); }
  friend bool operator>=(const Value& a, const Value& b) { return !(a < b); }
  friend bool operator==(const Value& a, const Value& b) { return !(a < b) && !(b < a); }
  friend bool operator!=(const Value& a, const Value& b) { return !(a == b); }

 private:
  [[nodiscard]] const Value& expecting(Kind wanted) const {
    if (kind_ != wanted) throw std::logic_error("a value is of another kind than its type says");
    return *this;
  }

  // The members of the other kinds keep these values.
  Kind kind_ = Kind::kBool;
  bool truth_ = false;
  Integer integer_;
  double real_ = 0;
  std::string text_;
};

}  // namespace kflags
