// Wide enough for both int64 and uint64, so no value wraps before it is checked. cl.exe has no
// __int128.
#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

namespace kflags {

// Two's complement in two words. A factor, a quotient's operands and what is converted must have a
// magnitude below 2 to the 64.
class Integer {
 public:
  constexpr Integer() = default;
  template <typename Whole, typename = std::enable_if_t<std::is_integral_v<Whole>>>
  constexpr Integer(Whole whole) : low_(static_cast<uint64_t>(whole)) {
    if constexpr (std::is_signed_v<Whole>) high_ = whole < 0 ? -1 : 0;
  }

  [[nodiscard]] constexpr bool isNegative() const { return high_ < 0; }
  [[nodiscard]] constexpr uint64_t bits() const { return low_; }
  [[nodiscard]] constexpr uint64_t magnitude() const { return isNegative() ? ~low_ + 1 : low_; }
  [[nodiscard]] constexpr double real() const {
    return isNegative() ? -static_cast<double>(magnitude()) : static_cast<double>(low_);
  }
  [[nodiscard]] std::string text() const {
    return (isNegative() ? "-" : "") + std::to_string(magnitude());
  }

  constexpr Integer operator~() const { return {~high_, ~low_}; }
  constexpr Integer operator-() const { return ~*this + 1; }
  constexpr Integer operator+(Integer other) const {
    const uint64_t sum = low_ + other.low_;
    return {high_ + other.high_ + (sum < low_ ? 1 : 0), sum};
  }
  constexpr Integer operator-(Integer other) const { return *this + -other; }
  // The magnitude of the product must fit too.
  constexpr Integer operator*(Integer other) const {
    return withSign(isNegative() != other.isNegative(), magnitude() * other.magnitude());
  }
  constexpr Integer operator/(Integer other) const {
    return withSign(isNegative() != other.isNegative(), magnitude() / other.magnitude());
  }
  constexpr Integer operator%(Integer other) const {
    return withSign(isNegative(), magnitude() % other.magnitude());
  }
  constexpr Integer operator&(Integer other) const {
    return {high_ & other.high_, low_ & other.low_};
  }
  constexpr Integer operator|(Integer other) const {
    return {high_ | other.high_, low_ | other.low_};
  }
  constexpr Integer operator^(Integer other) const {
    return {high_ ^ other.high_, low_ ^ other.low_};
  }
  constexpr Integer operator>>(uint64_t count) const {
    return isNegative() ? ~Integer(~low_ >> count) : Integer(low_ >> count);
  }

  constexpr bool operator==(Integer other) const {
    return high_ == other.high_ && low_ == other.low_;
  }
  constexpr bool operator<(Integer other) const {
    return high_ != other.high_ ? high_ < other.high_ : low_ < other.low_;
  }
  constexpr bool operator!=(Integer other) const { return !(*this == other); }
  constexpr bool operator>(Integer other) const { return other < *this; }
  constexpr bool operator<=(Integer other) const { return !(other < *this); }
  constexpr bool operator>=(Integer other) const { return !(*this < other); }

  static constexpr Integer withSign(bool negative, uint64_t size) {
    return negative ? -Integer(size) : Integer(size);
  }

 private:
  constexpr Integer(int64_t high, uint64_t low) : high_(high), low_(low) {}

  int64_t high_ = 0;
  uint64_t low_ = 0;
};

inline constexpr Integer kInt64Min = INT64_MIN;
inline constexpr Integer kInt64Max = INT64_MAX;
inline constexpr Integer kUint64Max = UINT64_MAX;

}  // namespace kflags
