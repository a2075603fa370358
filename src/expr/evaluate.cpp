// Computes a checked expression. Integer arithmetic is exact, or else an error.
#include <cmath>

#include "kflags/expr/expression.h"

namespace kflags {
namespace {

constexpr size_t kLongestText = 1 << 20;

Integer asInteger(const Value& value) {
  const bool* truth = std::get_if<bool>(&value);
  return truth != nullptr ? Integer{*truth} : std::get<Integer>(value);
}

double asReal(const Value& value, Type type = Type::kDouble) {
  const double* real = std::get_if<double>(&value);
  const double wide = real != nullptr ? *real : static_cast<double>(asInteger(value));
  return type == Type::kFloat ? static_cast<float>(wide) : wide;
}

bool isTrue(const Value& value) { return asReal(value) != 0; }

Value asType(Type type, Value value) {
  if (isReal(type)) return asReal(value, type);
  if (isInteger(type)) return asInteger(value);
  return value;
}

// Negative, zero or positive.
int compare(const Value& a, const Value& b) {
  const auto order = [](const auto& x, const auto& y) { return x < y ? -1 : (y < x ? 1 : 0); };
  if (std::holds_alternative<std::string>(a)) return a == b ? 0 : 1;
  if (std::holds_alternative<double>(a) || std::holds_alternative<double>(b)) {
    return order(asReal(a), asReal(b));
  }
  return order(asInteger(a), asInteger(b));
}

Error overflow(const Node& node) {
  return {node.where, strf("'{}' overflows {}", node.word,
                           isReal(node.type) ? typeName(node.type) : "64 bits")};
}

Integer checked(const Node& node, Integer value) {
  const Integer highest = node.type == Type::kUint64 ? kUint64Max : kInt64Max;
  if (value < kInt64Min || value > highest) throw overflow(node);
  return value;
}

Integer integerOperation(const Node& node, Integer a, Integer b) {
  const char op = node.word[0];
  if (op == '<' || op == '>') {
    if (b < 0 || b > 63) throw Error(node.where, "a shift is by 0 to 63 bits");
    if (op == '>') return a >> b;
    b = Integer{1} << b;
  }
  switch (op) {
    case '+': return a + b;
    case '-': return a - b;
    case '/': return a / b;
    case '%': return a % b;
    case '&': return a & b;
    case '|': return a | b;
    case '^': return a ^ b;
    default: break;
  }
  // Two 64-bit factors can overflow even an Integer.
  if (std::abs(static_cast<double>(a) * static_cast<double>(b)) > 1e20) throw overflow(node);
  return a * b;
}

double realOperation(char op, double a, double b) {
  switch (op) {
    case '+': return a + b;
    case '-': return a - b;
    case '*': return a * b;
    default: return a / b;
  }
}

Value arithmetic(const Node& node, Value a, const Value& b) {
  if (isText(node.type)) {
    std::string text = std::move(std::get<std::string>(a)) + std::get<std::string>(b);
    if (text.size() > kLongestText) throw Error(node.where, "this text is longer than 1 MiB");
    return text;
  }
  if ((node.word == "/" || node.word == "%") && !isTrue(b)) {
    throw Error(node.where, "division by zero");
  }
  if (isInteger(node.type)) {
    return checked(node, integerOperation(node, asInteger(a), asInteger(b)));
  }
  const double result =
      asReal(realOperation(node.word[0], asReal(a, node.type), asReal(b, node.type)), node.type);
  if (!std::isfinite(result)) throw overflow(node);
  return result;
}

Value negated(const Node& node, const Value& value) {
  if (isReal(node.type)) return -asReal(value);
  return checked(node, -asInteger(value));
}

class Evaluator {
 public:
  explicit Evaluator(const Operands& operands) : operands_(operands) {}

  [[nodiscard]] Value value(const Node& node) const {
    switch (node.kind) {
      case Node::Kind::kName: return operands_.read(node.index, node.where);
      case Node::Kind::kUnary: return unary(node);
      case Node::Kind::kBinary: return binary(node);
      case Node::Kind::kCall: return call(node);
      case Node::Kind::kConditional:
        return asType(node.type, value(node.operands[isTrue(value(node.operands[0])) ? 1 : 2]));
      case Node::Kind::kIn: {
        const Value sought = value(node.operands[0]);
        return std::any_of(node.operands.begin() + 1, node.operands.end(),
                           [&](const Node& item) { return compare(sought, value(item)) == 0; });
      }
      case Node::Kind::kLiteral: break;
    }
    return node.value;
  }

 private:
  [[nodiscard]] Value unary(const Node& node) const {
    const Value operand = value(node.operands[0]);
    if (node.word == "!") return !isTrue(operand);
    if (node.word == "-") return negated(node, operand);
    if (node.word == "+") return asType(node.type, operand);
    return node.type == Type::kUint64 ? ~asInteger(operand) & kUint64Max : ~asInteger(operand);
  }

  [[nodiscard]] Value binary(const Node& node) const {
    const std::string& op = node.word;
    Value a = value(node.operands[0]);
    if (op == "&&") return isTrue(a) && isTrue(value(node.operands[1]));
    if (op == "||") return isTrue(a) || isTrue(value(node.operands[1]));
    const Value b = value(node.operands[1]);
    if (node.type != Type::kBool) return arithmetic(node, std::move(a), b);
    const int order = compare(a, b);
    if (op == "!=") return order != 0;
    return has(op, order == 0 ? "=" : order < 0 ? "<" : ">");
  }

  [[nodiscard]] Value call(const Node& node) const {
    const Node& first = node.operands[0];
    if (node.word == "active") return operands_.isActive(first.index);
    if (node.word == "str") return valueText(first.type, value(first));
    if (node.word == "count") {
      return Integer{std::count_if(node.operands.begin(), node.operands.end(),
                                   [&](const Node& operand) { return isTrue(value(operand)); })};
    }
    Value best = value(first);
    if (node.word == "abs" && std::signbit(asReal(best))) return negated(node, best);
    for (size_t i = 1; i < node.operands.size(); ++i) {
      Value next = value(node.operands[i]);
      if (compare(next, best) == (node.word == "min" ? -1 : 1)) best = std::move(next);
    }
    return asType(node.type, std::move(best));
  }

  const Operands& operands_;
};

}  // namespace

Value evaluate(const Expression& expression, const Operands& operands) {
  return Evaluator(operands).value(expression.root);
}

}  // namespace kflags
