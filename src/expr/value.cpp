#include "kflags/expr/value.h"

#include <charconv>
#include <cmath>
#include <cstdlib>

#include "kflags/support/json.h"

namespace kflags {
namespace {

std::string integerText(Integer value) {
  return value < 0 ? std::to_string(static_cast<int64_t>(value))
                   : std::to_string(static_cast<uint64_t>(value));
}

template <typename Real>
std::string realText(Real value) {
  std::array<char, 40> buffer{};
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), value).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::pair<Integer, Integer> rangeOf(Type type) {
  switch (type) {
    case Type::kInt: return {INT32_MIN, INT32_MAX};
    case Type::kUint: return {0, UINT32_MAX};
    case Type::kInt64: return {kInt64Min, kInt64Max};
    default: return {0, kUint64Max};
  }
}

std::string rangeText(Type type) {
  if (type == Type::kFloat) return "0 and magnitudes from 1e-45 to 3.4028235e+38";
  if (type == Type::kDouble) return "0 and magnitudes from 5e-324 to 1.7976931348623157e+308";
  const auto [low, high] = rangeOf(type);
  return strf("whole numbers from {} to {}", integerText(low), integerText(high));
}

struct Reading {
  [[nodiscard]] Error refuse(std::string_view cause, std::string help = {}) const {
    return {where, strf("{} cannot be {}: {}", subject, text.empty() ? "empty" : text, cause),
            std::move(help)};
  }

  [[nodiscard]] Error outOfRange() const {
    return refuse(strf("type {} holds {}", typeName(type), rangeText(type)));
  }

  [[nodiscard]] bool boolean() const {
    const std::string word = lowered(trim(text));
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    throw refuse("it is no boolean", "use true or false, on or off, yes or no, 1 or 0");
  }

  // Removes a sign from the front, and returns whether it was a minus.
  bool takeSign(std::string_view& digits) const {
    if (has(digits, ",")) {
      throw refuse("a number has no comma", "write a decimal point, and no thousands separator");
    }
    const bool negative = digits.starts_with('-');
    if (negative || digits.starts_with('+')) digits.remove_prefix(1);
    return negative;
  }

  [[nodiscard]] Integer integer() const {
    std::string_view digits = trim(text);
    const bool negative = takeSign(digits);
    digits = digits.substr(0, digits.find_last_not_of("uUlL") + 1);
    const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
    if (digits.size() > 1 && digits[0] == '0' && isDigit(digits[1])) {
      throw refuse("C would read a leading zero as octal", "leave out the zero");
    }
    digits.remove_prefix(hex ? 2 : 0);
    uint64_t magnitude = 0;
    const char* end = digits.data() + digits.size();
    const auto parsed = std::from_chars(digits.data(), end, magnitude, hex ? 16 : 10);
    if (parsed.ec != std::errc() || parsed.ptr != end) throw outOfRange();
    return inRange(negative ? -Integer{magnitude} : Integer{magnitude});
  }

  [[nodiscard]] Integer inRange(Integer value) const {
    const auto [low, high] = rangeOf(type);
    if (value < low || value > high) throw outOfRange();
    return value;
  }

  [[nodiscard]] double real() const {
    std::string_view digits = trim(text);
    const bool negative = takeSign(digits);
    if (digits.ends_with('f') || digits.ends_with('F')) digits.remove_suffix(1);
    const std::string decimal(digits);
    char* end = nullptr;
    // A float is rounded straight from the text, as by a compiler; through a double it can differ.
    const double value = type == Type::kFloat ? std::strtof(decimal.c_str(), &end)
                                              : std::strtod(decimal.c_str(), &end);
    if (decimal.empty() || (!isDigit(decimal[0]) && decimal[0] != '.') || *end != '\0' ||
        has(lowered(decimal), "x")) {
      throw refuse("it is no decimal number");
    }
    const bool zero = decimal.find_first_of("123456789") >= decimal.find_first_of("eE");
    if (std::isinf(value) || (value == 0 && !zero)) throw outOfRange();
    return negative ? -value : value;
  }

  // A token is pasted into the header as it is, so it must not reach beyond its own line.
  void checkToken() const {
    char quote = 0;
    for (size_t i = 0; i < text.size(); ++i) {
      const char c = text[i];
      const std::string_view pair = text.substr(i, 2);
      if (isControl(c) && c != '\t') throw refuse("a token is one line of text");
      if (pair == "??") throw refuse("'?\?' starts a trigraph");
      if (quote != 0) {
        if (c == quote) quote = 0;
        if (c == '\\' && i + 1 < text.size() && has("\\\"'", pair.substr(1))) ++i;
      } else if (c == '"' && i > 0 && text[i - 1] == 'R') {
        throw refuse("a token has no raw string", "use type string for text");
      } else if (c == '"' || c == '\'') {
        quote = c;
      } else if (c == '\\' || pair == "//" || pair == "/*") {
        throw refuse("a token has no comment, and no backslash outside quotes",
                     "use type string for text");
      }
    }
    if (quote != 0) throw refuse("a quote is never closed", "use type string for text");
  }

  [[nodiscard]] std::string words() const {
    if (contains(text, '\0')) throw Error(where, strf("{} cannot hold a NUL character", subject));
    if (!isUtf8(text)) throw Error(where, strf("the value of {} is not UTF-8", subject));
    if (type != Type::kToken) return std::string(text);
    checkToken();
    return std::string(trim(text));
  }

  Type type;
  std::string_view text;
  Location where;
  std::string_view subject;
};

}  // namespace

Value parseValue(Type type, std::string_view text, Location where, std::string_view subject) {
  const Reading reading{type, text, where, subject};
  if (isBoolean(type)) return reading.boolean();
  if (isInteger(type)) return reading.integer();
  if (isReal(type)) return reading.real();
  return reading.words();
}

Value convertValue(Type type, Value value, Location where, std::string_view subject) {
  if (isBoolean(type)) return value;
  const std::string text = valueText(Type::kDouble, value);
  const double* real = std::get_if<double>(&value);
  if (real == nullptr) return parseValue(type, text, where, subject);
  const double rounded = type == Type::kFloat ? static_cast<float>(*real) : *real;
  if (std::isinf(rounded) || (rounded == 0 && *real != 0)) {
    throw Reading{type, text, where, subject}.outOfRange();
  }
  return rounded;
}

std::string valueText(Type type, const Value& value) {
  if (const bool* truth = std::get_if<bool>(&value)) return *truth ? "true" : "false";
  if (const Integer* integer = std::get_if<Integer>(&value)) return integerText(*integer);
  if (const double* real = std::get_if<double>(&value)) {
    return type == Type::kFloat ? realText(static_cast<float>(*real)) : realText(*real);
  }
  return std::get<std::string>(value);
}

std::string shownValue(Type type, const Value& value) {
  return type == Type::kString ? jsonQuote(valueText(type, value)) : valueText(type, value);
}

}  // namespace kflags
