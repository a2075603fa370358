// Reads a value as people type it: `0x10`, `1.5f`, `ON`.
#pragma once

#include <clocale>
#include <cstdlib>

#include "kflags/portable/types.h"
#include "kflags/portable/unicode.h"

namespace kflags {

// Why a value is not accepted. It knows no place; whoever catches it does.
struct Refusal {
  std::string message;
  std::string help = {};
};

// Each throws a Refusal if the text is no value, or is outside the type's range.
class ValueReader {
 public:
  // `subject` names what the value is for.
  ValueReader(Type type, std::string_view text, std::string_view subject)
      : type_(type), text_(text), subject_(subject) {}

  [[nodiscard]] Value read() const {
    if (isBoolean(type_)) return boolean();
    if (isInteger(type_)) return integer();
    if (isReal(type_)) return real();
    return words();
  }

  // Brings the result of an expression to `type`.
  static Value convert(Type type, Value value, std::string_view subject) {
    if (isBoolean(type)) return value;
    const std::string text = valueText(Type::kDouble, value);
    const ValueReader reader(type, text, subject);
    if (!value.holdsReal()) return reader.read();
    const double rounded = roundedTo(type, value.real());
    if (!isFinite(rounded) || (isZero(rounded) && !isZero(value.real()))) throw reader.outOfRange();
    return rounded;
  }

 private:
  [[nodiscard]] Refusal refuse(std::string_view cause, std::string help = {}) const {
    return {joined(subject_, " cannot be ", text_.empty() ? "empty" : text_, ": ", cause),
            std::move(help)};
  }

  [[nodiscard]] std::pair<Integer, Integer> range() const {
    if (type_ == Type::kInt) return {INT32_MIN, INT32_MAX};
    if (type_ == Type::kInt64) return {kInt64Min, kInt64Max};
    return {0, type_ == Type::kUint ? Integer(UINT32_MAX) : kUint64Max};
  }

  [[nodiscard]] Refusal outOfRange() const {
    const std::string held =
        type_ == Type::kFloat ? "0 and magnitudes from 1e-45 to 3.4028235e+38"
        : type_ == Type::kDouble
            ? "0 and magnitudes from 5e-324 to 1.7976931348623157e+308"
            : joined("whole numbers from ", range().first.text(), " to ", range().second.text());
    return refuse(joined("type ", typeName(type_), " holds ", held));
  }

  [[nodiscard]] bool boolean() const {
    const std::string word = lowered(trim(text_));
    if (word == "true" || word == "on" || word == "yes" || word == "1") return true;
    if (word == "false" || word == "off" || word == "no" || word == "0") return false;
    throw refuse("it is no boolean", "use true or false, on or off, yes or no, 1 or 0");
  }

  // Removes a sign from the front, and returns whether it was a minus.
  bool takeSign(std::string_view& digits) const {
    if (has(digits, ",")) {
      throw refuse("a number has no comma", "write a decimal point, and no thousands separator");
    }
    const bool negative = startsWith(digits, "-");
    if (negative || startsWith(digits, "+")) digits.remove_prefix(1);
    return negative;
  }

  [[nodiscard]] Integer integer() const {
    std::string_view digits = trim(text_);
    const bool negative = takeSign(digits);
    digits = digits.substr(0, digits.find_last_not_of("uUlL") + 1);
    const bool hex = startsWith(digits, "0x") || startsWith(digits, "0X");
    if (digits.size() > 1 && digits[0] == '0' && isDigit(digits[1])) {
      throw refuse("C would read a leading zero as octal", "leave out the zero");
    }
    digits.remove_prefix(hex ? 2 : 0);
    uint64_t magnitude = 0;
    const char* end = digits.data() + digits.size();
    const auto parsed = std::from_chars(digits.data(), end, magnitude, hex ? 16 : 10);
    const Integer value = Integer::withSign(negative, magnitude);
    if (parsed.ec != std::errc() || parsed.ptr != end || value < range().first ||
        value > range().second) {
      throw outOfRange();
    }
    return value;
  }

  [[nodiscard]] double real() const {
    std::string_view digits = trim(text_);
    const bool negative = takeSign(digits);
    if (!digits.empty() && toLower(digits.back()) == 'f') digits.remove_suffix(1);
    // A program may have chosen a locale. Not every library has std::from_chars for these.
    const std::string decimal = replaceAll(digits, ".", std::localeconv()->decimal_point);
    char* end = nullptr;
    // A float is rounded straight from the text, as by a compiler; through a double it can differ.
    const double value = type_ == Type::kFloat
                             ? static_cast<double>(std::strtof(decimal.c_str(), &end))
                             : std::strtod(decimal.c_str(), &end);
    if (digits.empty() || (!isDigit(digits[0]) && digits[0] != '.') || *end != '\0' ||
        digits.find_first_not_of("0123456789.eE+-") != std::string_view::npos) {
      throw refuse("it is no decimal number");
    }
    const bool zero = digits.find_first_of("123456789") >= digits.find_first_of("eE");
    if (!isFinite(value) || (isZero(value) && !zero)) throw outOfRange();
    return negative ? withOtherSign(value) : value;
  }

  // A token is pasted into the header as it is, so it must not reach beyond its own line.
  void checkToken() const {
    char quote = 0;
    for (size_t i = 0; i < text_.size(); ++i) {
      const char c = text_[i];
      const std::string_view pair = text_.substr(i, 2);
      if (isControl(c) && c != '\t') throw refuse("a token is one line of text");
      if (pair == "??") throw refuse("'?\?' starts a trigraph");
      if (quote != 0) {
        if (c == quote) quote = 0;
        if (c == '\\' && i + 1 < text_.size() && has("\\\"'", pair.substr(1))) ++i;
      } else if (c == '"' && i > 0 && text_[i - 1] == 'R') {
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
    if (text_.find('\0') != std::string_view::npos)
      throw Refusal{joined(subject_, " cannot hold a NUL character")};
    if (!std::all_of(text_.begin(), text_.end(), isAscii) && !codePoints(text_))
      throw Refusal{joined("the value of ", subject_, " is not UTF-8")};
    if (type_ != Type::kToken) return std::string(text_);
    checkToken();
    return std::string(trim(text_));
  }

  Type type_;
  std::string_view text_;
  std::string_view subject_;
};

}  // namespace kflags
