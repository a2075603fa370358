#include "text/condition.h"

#include <array>
#include <charconv>

#include "text/definition.h"
#include "walk/expansion.h"

namespace kflags {
namespace {

// Within this, no sum overflows, and signed and unsigned numbers compare alike.
constexpr int64_t kLargestOperand = int64_t{1} << 61;

struct Operand {
  int64_t number = 0;
  bool isUnsigned = false;
  bool isKnown = true;  // If not, it is 0 or 1.

  [[nodiscard]] bool is(bool truth) const { return isKnown && (number != 0) == truth; }
};

constexpr std::array<std::pair<std::string_view, int>, 20> kBindings = {{
    {"||", 1}, {"or", 1}, {"&&", 2}, {"and", 2}, {"|", 3},  {"^", 4},  {"&", 5},
    {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},   {"<=", 7}, {">=", 7}, {"<<", 8},
    {">>", 8}, {"+", 9},  {"-", 9},  {"*", 10},  {"/", 10}, {"%", 10},
}};

std::optional<int64_t> calculate(std::string_view operation, int64_t a, int64_t b) {
  if (operation == "|") return a | b;
  if (operation == "^") return a ^ b;
  if (operation == "&") return a & b;
  if (operation == "+") return a + b;
  if (operation == "-") return a - b;
  if (operation == "*")
    return b == 0 || std::abs(a) <= kLargestOperand / std::abs(b) ? std::optional(a * b)
                                                                  : std::nullopt;
  if (operation == "/" || operation == "%")
    return b == 0 ? std::nullopt : std::optional(operation == "/" ? a / b : a % b);
  if (a < 0 || b < 0 || b > 60) return std::nullopt;
  return operation == ">>" ? a >> b : calculate("*", a, int64_t{1} << b);
}

bool compare(std::string_view operation, int64_t a, int64_t b) {
  if (operation == "!=") return a != b;
  return (a < b && has(operation, "<")) || (a == b && has(operation, "=")) ||
         (a > b && has(operation, ">"));
}

class ConditionParser {
 public:
  ConditionParser(std::span<const Piece> pieces, bool isCxx) : rest_(pieces), isCxx_(isCxx) {}

  Verdict judge() {
    const Operand value = choice();
    if (hasFailed_ || !rest_.empty() || !value.isKnown) return {};
    return {value.number != 0 ? Truth::kTrue : Truth::kFalse, readsUndefined_};
  }

 private:
  Operand fail() {
    hasFailed_ = true;
    rest_ = {};
    return {};
  }

  bool take(std::string_view spelling) {
    if (rest_.empty() || !rest_[0].is(spelling)) return false;
    if (rest_[0].isWord() && !isCxx_) hasFailed_ = true;
    rest_ = rest_.subspan(1);
    return true;
  }

  // No compiler minds the arithmetic of an operand that `&&` or `||` skips.
  Operand failUnlessSkipped() { return skips_ > 0 ? Operand() : fail(); }

  Operand checked(std::optional<int64_t> number, bool isUnsigned) {
    if (!number || std::abs(*number) > kLargestOperand || (isUnsigned && *number < 0))
      return failUnlessSkipped();
    return {*number, isUnsigned};
  }

  Operand literal(std::string_view text) {
    if (text == kUnknownTruth) return {.isKnown = false};
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    const char* end = text.data() + text.size();
    uint64_t number = 0;
    const auto [suffix, error] = std::from_chars(text.data() + (isHex ? 2 : 0), end, number,
                                                 isHex            ? 16
                                                 : text[0] == '0' ? 8
                                                                  : 10);
    constexpr std::array<std::string_view, 11> kSuffixes = {"",  "u", "l",  "ul", "ll", "ull",
                                                            "U", "L", "UL", "LL", "ULL"};
    const std::string_view rest(suffix, static_cast<size_t>(end - suffix));
    if (error != std::errc() || !contains(kSuffixes, rest)) return fail();
    const bool isUnsigned = rest.starts_with('u') || rest.starts_with('U');
    if (number > INT64_MAX) return isUnsigned ? failUnlessSkipped() : fail();
    return checked(static_cast<int64_t>(number), isUnsigned);
  }

  Operand primary() {
    if (take("(")) {
      const Operand inner = choice();
      return take(")") ? inner : fail();
    }
    if (take("true")) return {1};
    if (take("false")) return {0};
    if (rest_.empty()) return fail();
    const Piece& piece = rest_[0];
    rest_ = rest_.subspan(1);
    if (piece.kind == Token::Kind::kNumber) return literal(piece.text);
    readsUndefined_ = readsUndefined_ || skips_ == 0;
    return piece.isWord() && !isOperatorName(piece.text) ? Operand() : fail();
  }

  Operand unary() {
    if (take("!") || take("not")) {
      const Operand operand = unary();
      return {operand.number == 0 ? 1 : 0, false, operand.isKnown};
    }
    if (take("+")) return unary();
    const bool negates = take("-");
    if (!negates && !take("~")) return primary();
    const Operand operand = unary();
    if (!operand.isKnown) return fail();
    return checked(negates ? -operand.number : ~operand.number, operand.isUnsigned);
  }

  Operand apply(std::string_view operation, int binding, Operand a, Operand b) {
    if (binding <= 2) {
      const bool decisive = binding == 1;
      if (a.is(decisive) || b.is(decisive)) return {decisive ? 1 : 0};
      return {decisive ? 0 : 1, false, a.isKnown && b.isKnown};
    }
    const bool isUnsigned = a.isUnsigned || b.isUnsigned;
    if (!a.isKnown || !b.isKnown || (isUnsigned && (a.number < 0 || b.number < 0)))
      return failUnlessSkipped();
    if (binding == 6 || binding == 7) return {compare(operation, a.number, b.number) ? 1 : 0};
    return checked(calculate(operation, a.number, b.number),
                   binding == 8 ? a.isUnsigned : isUnsigned);
  }

  Operand binary(int loosest) {
    Operand left = unary();
    for (bool goesOn = true; goesOn;) {
      goesOn = false;
      for (const auto& [operation, binding] : kBindings) {
        if (binding < loosest || !take(operation)) continue;
        const int skip = binding <= 2 && left.is(binding == 1) ? 1 : 0;
        skips_ += skip;
        const Operand right = binary(binding + 1);
        skips_ -= skip;
        left = apply(operation, binding, left, right);
        goesOn = true;
      }
    }
    return left;
  }

  Operand choice() {
    const Operand test = binary(1);
    if (!take("?")) return test;
    const Operand first = choice();
    if (!take(":")) return fail();
    const Operand second = choice();
    if (!test.isKnown || !first.isKnown || !second.isKnown) return fail();
    return checked((test.number != 0 ? first : second).number,
                   first.isUnsigned || second.isUnsigned);
  }

  std::span<const Piece> rest_;
  bool isCxx_;  // Surely.
  int skips_ = 0;
  bool hasFailed_ = false;
  bool readsUndefined_ = false;
};

}  // namespace

Verdict judgeExpanded(std::span<const Piece> pieces, bool isCxx) {
  constexpr size_t kLongestCondition = 1000;  // This bounds the parser's recursion too.
  return pieces.size() > kLongestCondition ? Verdict() : ConditionParser(pieces, isCxx).judge();
}

Verdict judgeCondition(std::span<const Piece> operands, const MacroTable& table) {
  constexpr std::string_view kCxx = "__cplusplus";
  const std::optional<std::vector<Piece>> pieces = expandOperands(operands, table);
  if (!pieces) return {};
  return judgeExpanded(*pieces, table.lookUp(hash64(kCxx), kCxx)->isDefined == Truth::kTrue);
}

}  // namespace kflags
