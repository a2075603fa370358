// Computes a checked expression. Integer arithmetic is exact, or else an error.
#pragma once

#include "kflags/portable/tree.h"

namespace kflags {

// A `Scope` has read(node) and isActive(node) for a name, and failure(node, message), which gives
// what to throw.
template <typename Tree, typename Scope>
class Evaluator {
 public:
  explicit Evaluator(const Scope& scope) : scope_(scope) {}

  [[nodiscard]] Value valueOf(const Tree& node) const {
    using Kind = typename Tree::Kind;
    if (node.kind == Kind::kLiteral) return node.value;
    if (node.kind == Kind::kName) return scope_.read(node);
    if (node.kind == Kind::kUnary) return unary(node);
    if (node.kind == Kind::kBinary) return binary(node);
    if (node.kind == Kind::kCall) return call(node);
    const Value first = valueOf(node.operands[0]);
    if (node.kind == Kind::kConditional)
      return asType(node.type, valueOf(node.operands[isTrue(first) ? 1 : 2]));
    return std::any_of(node.operands.begin() + 1, node.operands.end(),
                       [&](const Tree& item) { return compare(first, valueOf(item)) == 0; });
  }

 private:
  static constexpr size_t kLongestText = 1 << 20;

  static Integer asInteger(const Value& value) {
    return value.holdsBool() ? Integer(value.truth()) : value.integer();
  }

  static double asReal(const Value& value, Type type = Type::kDouble) {
    return roundedTo(type, value.holdsReal() ? value.real() : asInteger(value).real());
  }

  static bool isTrue(const Value& value) { return !isZero(asReal(value)); }

  static Value asType(Type type, Value value) {
    if (isReal(type)) return asReal(value, type);
    if (isInteger(type)) return asInteger(value);
    return value;
  }

  // Negative, zero or positive.
  static int compare(const Value& a, const Value& b) {
    const auto order = [](const auto& x, const auto& y) { return x < y ? -1 : (y < x ? 1 : 0); };
    if (a.holdsText()) return a == b ? 0 : 1;
    if (a.holdsReal() || b.holdsReal()) return order(asReal(a), asReal(b));
    return order(asInteger(a), asInteger(b));
  }

  [[nodiscard]] auto overflow(const Tree& node) const {
    return scope_.failure(node, joined("'", node.word, "' overflows ",
                                       isReal(node.type) ? typeName(node.type) : "64 bits"));
  }

  [[nodiscard]] Integer checked(const Tree& node, Integer value) const {
    const Integer highest = node.type == Type::kUint64 ? kUint64Max : kInt64Max;
    if (value < kInt64Min || value > highest) throw overflow(node);
    return value;
  }

  [[nodiscard]] Integer integerOperation(const Tree& node, Integer a, Integer b) const {
    const char op = node.word[0];
    if (op == '<' || op == '>') {
      if (b < 0 || b > 63) throw scope_.failure(node, "a shift is by 0 to 63 bits");
      if (op == '>') return a >> b.bits();
      b = uint64_t{1} << b.bits();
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
    if (a != 0 && b.magnitude() > UINT64_MAX / a.magnitude()) throw overflow(node);
    return a * b;
  }

  [[nodiscard]] Value arithmetic(const Tree& node, const Value& a, const Value& b) const {
    if (isText(node.type)) {
      std::string text = a.text() + b.text();
      if (text.size() > kLongestText) throw scope_.failure(node, "this text is longer than 1 MiB");
      return text;
    }
    const char op = node.word[0];
    if ((op == '/' || op == '%') && !isTrue(b)) throw scope_.failure(node, "division by zero");
    if (isInteger(node.type))
      return checked(node, integerOperation(node, asInteger(a), asInteger(b)));
    // Or a program's -ffast-math could do the sum in another way.
    const volatile double x = asReal(a, node.type);
    const volatile double y = asReal(b, node.type);
    const volatile double exact = op == '+' ? x + y : op == '-' ? x - y : op == '*' ? x * y : x / y;
    const double result = roundedTo(node.type, exact);
    if (!isFinite(result)) throw overflow(node);
    return result;
  }

  [[nodiscard]] Value negated(const Tree& node, const Value& value) const {
    if (isReal(node.type)) return withOtherSign(asReal(value));
    return checked(node, -asInteger(value));
  }

  [[nodiscard]] Value unary(const Tree& node) const {
    const Value operand = valueOf(node.operands[0]);
    if (node.word == "!") return !isTrue(operand);
    if (node.word == "-") return negated(node, operand);
    if (node.word == "+") return asType(node.type, operand);
    return node.type == Type::kUint64 ? ~asInteger(operand) & kUint64Max : ~asInteger(operand);
  }

  [[nodiscard]] Value binary(const Tree& node) const {
    const std::string& op = node.word;
    const Value a = valueOf(node.operands[0]);
    if (op == "&&") return isTrue(a) && isTrue(valueOf(node.operands[1]));
    if (op == "||") return isTrue(a) || isTrue(valueOf(node.operands[1]));
    const Value b = valueOf(node.operands[1]);
    if (node.type != Type::kBool) return arithmetic(node, a, b);
    const int order = compare(a, b);
    if (op == "!=") return order != 0;
    return has(op, order == 0 ? "=" : order < 0 ? "<" : ">");
  }

  [[nodiscard]] Value call(const Tree& node) const {
    const Tree& first = node.operands[0];
    if (node.word == "active") return scope_.isActive(first);
    if (node.word == "str") return valueText(first.type, valueOf(first));
    if (node.word == "count") {
      return Integer(std::count_if(node.operands.begin(), node.operands.end(),
                                   [&](const Tree& operand) { return isTrue(valueOf(operand)); }));
    }
    Value best = valueOf(first);
    if (node.word == "abs" && hasMinus(asReal(best))) return negated(node, best);
    for (size_t i = 1; i < node.operands.size(); ++i) {
      Value next = valueOf(node.operands[i]);
      if (compare(next, best) == (node.word == "min" ? -1 : 1)) best = std::move(next);
    }
    return asType(node.type, std::move(best));
  }

  const Scope& scope_;
};

}  // namespace kflags
