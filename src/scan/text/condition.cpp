#include "kflags/scan/condition.h"

#include <array>
#include <charconv>

namespace kflags {
namespace {

// Up to this size, no sum overflows, and signed and unsigned numbers compare alike.
constexpr int64_t kLargestOperand = int64_t{1} << 61;

struct Integer {
  int64_t number = 0;
  bool isUnsigned = false;
  bool isKnown = true;  // An unknown value takes part only in `!`, `&&` and `||`.

  [[nodiscard]] bool is(bool truth) const { return isKnown && (number != 0) == truth; }
};

// How tightly a binary operator binds; 0 for any other token.
int precedenceOf(std::string_view spelling) {
  constexpr std::array<std::pair<std::string_view, int>, 20> kPrecedences = {{
      {"||", 1}, {"or", 1}, {"&&", 2}, {"and", 2}, {"|", 3},  {"^", 4},  {"&", 5},
      {"==", 6}, {"!=", 6}, {"<", 7},  {">", 7},   {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9},  {"*", 10},  {"/", 10}, {"%", 10},
  }};
  for (const auto& [operation, precedence] : kPrecedences) {
    if (operation == spelling) return precedence;
  }
  return 0;
}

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
  explicit ConditionParser(Tokens tokens) : rest_(tokens) {}

  std::optional<Condition> parse() {
    Condition condition = choice();
    return hasFailed_ || !rest_.empty() ? std::nullopt : std::optional(std::move(condition));
  }

 private:
  using Kind = Condition::Kind;

  template <typename... Operands>
  static Condition applied(std::string_view operation, Operands... operands) {
    Condition result{Kind::kOperator, std::string(operation)};
    (result.operands.push_back(std::move(operands)), ...);
    return result;
  }

  [[nodiscard]] Token peek() const { return rest_.empty() ? Token() : rest_[0]; }

  Token take() {
    const Token token = peek();
    hasFailed_ = hasFailed_ || rest_.empty();
    rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
    return token;
  }

  bool accept(std::string_view spelling) { return peek().is(spelling) && take().is(spelling); }
  void require(bool isMet) { hasFailed_ = hasFailed_ || !isMet; }

  Condition operand() {
    const Token token = take();
    if (token.is("!") || token.is("not") || token.is("+") || token.is("-") || token.is("~"))
      return applied(token.text, operand());
    if (token.is("(")) {
      Condition inner = choice();
      require(accept(")"));
      return inner;
    }
    if (token.is("defined")) {
      const bool isEnclosed = accept("(");
      const Token name = take();
      require(name.isWord() && (!isEnclosed || accept(")")));
      return {Kind::kDefined, std::string(name.text)};
    }
    if (token.kind == Token::Kind::kNumber) return {Kind::kNumber, std::string(token.text)};
    require(token.isWord() && !isOperatorName(token.text));
    if (!accept("(")) return {Kind::kName, std::string(token.text)};
    for (int depth = 1; depth > 0 && !hasFailed_;) {
      const Token argument = take();
      depth += argument.is("(") ? 1 : argument.is(")") ? -1 : 0;
    }
    return {Kind::kCall, std::string(token.text)};
  }

  Condition binary(int loosest) {
    Condition left = operand();
    while (precedenceOf(peek().text) >= loosest) {
      const std::string_view operation = take().text;
      left = applied(operation, std::move(left), binary(precedenceOf(operation) + 1));
    }
    return left;
  }

  Condition choice() {
    Condition test = binary(1);
    if (!accept("?")) return test;
    Condition first = choice();
    require(accept(":"));
    return applied("?", std::move(test), std::move(first), choice());
  }

  Tokens rest_;
  bool hasFailed_ = false;
};

class ConditionEvaluator {
 public:
  ConditionEvaluator(const MacroFacts& facts, SourceLanguage language)
      : facts_(facts), isKnownCxx_(language == SourceLanguage::kCxx) {}

  Verdict judge(const Condition& condition) {
    const Integer value = valueOf(condition);
    return hasFailed_ || !value.isKnown ? Verdict() : Verdict{value.number != 0, readsUndefined_};
  }

 private:
  static Integer ofTruth(std::optional<bool> truth) {
    return {truth == true ? 1 : 0, false, truth.has_value()};
  }

  Integer fail() {
    hasFailed_ = true;
    return {};
  }

  // No compiler minds the arithmetic of an operand that `&&` or `||` skips.
  Integer failUnlessSkipped() { return skips_ > 0 ? Integer() : fail(); }

  Integer checked(std::optional<int64_t> number, bool isUnsigned) {
    if (!number || std::abs(*number) > kLargestOperand || (isUnsigned && *number < 0))
      return failUnlessSkipped();
    return {*number, isUnsigned};
  }

  Integer literal(std::string_view text) {
    const bool isHex = text.starts_with("0x") || text.starts_with("0X");
    const int base = isHex ? 16 : text[0] == '0' ? 8 : 10;
    uint64_t number = 0;
    const auto [end, error] =
        std::from_chars(text.begin() + (isHex ? 2 : 0), text.end(), number, base);
    constexpr std::array<std::string_view, 11> kSuffixes = {"",  "u", "l",  "ul", "ll", "ull",
                                                            "U", "L", "UL", "LL", "ULL"};
    const std::string_view suffix(end, text.end());
    if (error != std::errc() || !contains(kSuffixes, suffix)) return fail();
    const bool isUnsigned = suffix.starts_with('u') || suffix.starts_with('U');
    if (number > INT64_MAX) return isUnsigned ? failUnlessSkipped() : fail();
    return checked(static_cast<int64_t>(number), isUnsigned);
  }

  // A macro's value may be the name of another macro.
  Integer named(std::string name) {
    constexpr int kLongestChain = 8;
    for (int i = 0; i < kLongestChain && isIdentifier(name); ++i) {
      if (name == "true" || name == "false") return isKnownCxx_ ? ofTruth(name == "true") : fail();
      const MacroFact fact = facts_(name);
      if (fact.isDefined == false) {
        readsUndefined_ = readsUndefined_ || skips_ == 0;
        return {};
      }
      name = fact.value.value_or("");
    }
    return !name.empty() && isDigit(name[0]) ? literal(name) : ofTruth({});
  }

  Integer unary(std::string_view operation, Integer a) {
    if (operation == "!" || operation == "not") return {a.number == 0 ? 1 : 0, false, a.isKnown};
    if (operation == "+") return a;
    return a.isKnown ? checked(operation == "-" ? -a.number : ~a.number, a.isUnsigned) : fail();
  }

  Integer binary(std::string_view operation, Integer a, const Condition& right) {
    const int precedence = precedenceOf(operation);
    const bool isOr = precedence == precedenceOf("||");
    const bool isLogical = isOr || precedence == precedenceOf("&&");
    const int skip = isLogical && a.is(isOr) ? 1 : 0;
    skips_ += skip;
    const Integer b = valueOf(right);
    skips_ -= skip;
    if (isLogical && (a.is(isOr) || b.is(isOr))) return ofTruth(isOr);
    if (isLogical) return a.isKnown && b.isKnown ? ofTruth(!isOr) : ofTruth({});
    const bool isUnsigned = a.isUnsigned || b.isUnsigned;
    if (!a.isKnown || !b.isKnown || (isUnsigned && (a.number < 0 || b.number < 0)))
      return failUnlessSkipped();
    if (precedence == precedenceOf("==") || precedence == precedenceOf("<"))
      return ofTruth(compare(operation, a.number, b.number));
    return checked(calculate(operation, a.number, b.number),
                   precedence == precedenceOf("<<") ? a.isUnsigned : isUnsigned);
  }

  Integer valueOf(const Condition& node) {
    switch (node.kind) {
      case Condition::Kind::kNumber: return literal(node.text);
      case Condition::Kind::kName: return named(node.text);
      case Condition::Kind::kDefined: return ofTruth(facts_(node.text).isDefined);
      case Condition::Kind::kCall: return ofTruth({});
      case Condition::Kind::kOperator: break;
    }
    if (isOperatorName(node.text) && !isKnownCxx_) return fail();
    const Integer a = valueOf(node.operands[0]);
    if (node.operands.size() == 1) return unary(node.text, a);
    if (node.operands.size() == 2) return binary(node.text, a, node.operands[1]);
    const Integer b = valueOf(node.operands[1]);
    const Integer c = valueOf(node.operands[2]);
    if (!a.isKnown || !b.isKnown || !c.isKnown) return fail();
    return checked((a.number != 0 ? b : c).number, b.isUnsigned || c.isUnsigned);
  }

  const MacroFacts& facts_;
  bool isKnownCxx_;
  int skips_ = 0;  // The operands around the current one that `&&` or `||` skips.
  bool hasFailed_ = false;
  bool readsUndefined_ = false;
};

}  // namespace

std::string_view Condition::testedDefined() const {
  return kind == Kind::kDefined ? text : std::string_view();
}

std::string_view Condition::testedUndefined() const {
  return text == "!" ? operands[0].testedDefined() : std::string_view();
}

std::optional<Condition> parseCondition(std::string_view directive, Tokens operands) {
  constexpr size_t kLongestCondition = 1000;  // This bounds the depth of the tree too.
  if (operands.size() > kLongestCondition) return std::nullopt;
  if (!directive.ends_with("def")) return ConditionParser(operands).parse();
  if (operands.size() != 1 || !operands[0].isWord()) return std::nullopt;
  const Condition test{Condition::Kind::kDefined, std::string(operands[0].text)};
  return directive.ends_with("ndef") ? Condition{Condition::Kind::kOperator, "!", {test}} : test;
}

Verdict evaluate(const Condition& condition, const MacroFacts& facts, SourceLanguage language) {
  return ConditionEvaluator(facts, language).judge(condition);
}

}  // namespace kflags
