// Binds names and gives each node its type, so that evaluation can fail only on values.
#include <cstdlib>
#include <unordered_set>

#include "kflags/expr/expression.h"

namespace kflags {
namespace {

std::string_view describe(Type type) {
  if (isBoolean(type)) return "a boolean";
  if (isInteger(type)) return "an integer";
  return isReal(type) ? "a floating-point number" : "text";
}

// The type in which expressions compute with a switch of this type.
Type widened(Type type) {
  if (isBoolean(type)) return Type::kBool;
  if (isText(type)) return Type::kString;
  return isInteger(type) && type != Type::kUint64 ? Type::kInt64 : type;
}

// The enumerators of Type are in the order of C's usual arithmetic conversions.
Type promoted(Type a, Type b = Type::kInt64) { return std::max({a, b, Type::kInt64}); }

void requireNumber(const Node& operand, const Node& parent) {
  if (!isText(operand.type)) return;
  throw Error(operand.where, strf("'{}' cannot take text here", parent.word),
              parent.word == "+" ? "make text of a number with str()" : "compare it with ==");
}

void requireInteger(const Node& operand, const Node& parent) {
  if (isBoolean(operand.type) || isInteger(operand.type)) return;
  throw Error(operand.where,
              strf("'{}' takes integers, not {}", parent.word, describe(operand.type)));
}

// Checks each literal that `node` can yield against the values of an enum.
void checkChoices(const Node& node, const Strings* choices) {
  if (choices == nullptr) return;
  if (node.kind == Node::Kind::kConditional) {
    checkChoices(node.operands[1], choices);
    checkChoices(node.operands[2], choices);
  } else if (node.kind == Node::Kind::kLiteral) {
    const auto& text = node.value.text();
    if (contains(*choices, text)) return;
    throw Error(node.where, strf("'{}' is not a value of this enum", text),
                didYouMeanOrList(text, *choices));
  }
}

// Makes `X == 0.1` true for a float X of 0.1.
void roundLiteralToFloat(Node& node) {
  if (node.kind == Node::Kind::kUnary && (node.word == "-" || node.word == "+")) {
    roundLiteralToFloat(node.operands[0]);
    node.type = promoted(node.operands[0].type);
  } else if (node.kind == Node::Kind::kLiteral && isNumber(node.type)) {
    node.value = double{std::strtof(node.word.c_str(), nullptr)};
    node.type = Type::kFloat;
  }
}

void checkComparison(const Node& parent, Node& a, Node& b) {
  if (isText(a.type) != isText(b.type)) {
    throw Error(parent.where,
                strf("cannot compare {} with {}", describe(a.type), describe(b.type)));
  }
  checkChoices(a, b.choices);
  checkChoices(b, a.choices);
  if (a.type == Type::kFloat) roundLiteralToFloat(b);
  if (b.type == Type::kFloat) roundLiteralToFloat(a);
}

Type binaryType(Node& node) {
  Node& a = node.operands[0];
  Node& b = node.operands[1];
  const std::string& op = node.word;
  if (op == "+" && isText(a.type) && isText(b.type)) return Type::kString;
  if (op != "==" && op != "!=") {
    requireNumber(a, node);
    requireNumber(b, node);
  }
  if (op == "&&" || op == "||") return Type::kBool;
  if (op == "<" || op == ">" || op.ends_with('=')) {
    checkComparison(node, a, b);
    return Type::kBool;
  }
  if (!has("+-*/", op)) {
    requireInteger(a, node);
    requireInteger(b, node);
  }
  return op.size() == 2 ? promoted(a.type) : promoted(a.type, b.type);
}

Type unaryType(const Node& node) {
  requireNumber(node.operands[0], node);
  if (node.word == "~") requireInteger(node.operands[0], node);
  return node.word == "!" ? Type::kBool : promoted(node.operands[0].type);
}

Type conditionalType(Node& node) {
  const Node& a = node.operands[1];
  const Node& b = node.operands[2];
  requireNumber(node.operands[0], node);
  if (isText(a.type) != isText(b.type)) {
    throw Error(node.where,
                strf("one branch is {} and the other is {}", describe(a.type), describe(b.type)));
  }
  if (a.choices == b.choices) node.choices = a.choices;
  return std::max(a.type, b.type);
}

Type callType(const Node& node) {
  const std::string& name = node.word;
  const Strings functions = {"abs", "active", "count", "max", "min", "str"};
  if (!contains(functions, name)) {
    throw Error(node.where, strf("unknown function '{}'", name), didYouMeanOrList(name, functions));
  }
  if (name != "count" && name != "min" && name != "max" && node.operands.size() != 1) {
    throw Error(node.where, strf("{}() takes one argument", name));
  }
  if (name == "str") return Type::kString;
  if (name == "active") {
    if (node.operands[0].kind == Node::Kind::kName) return Type::kBool;
    throw Error(node.operands[0].where, "active() takes the name of a switch");
  }
  Type type = Type::kInt64;
  for (const Node& operand : node.operands) {
    requireNumber(operand, node);
    if (name != "count") type = promoted(type, operand.type);
  }
  return type;
}

struct Checker {
  void check(Node& node) {
    for (Node& operand : node.operands) check(operand);
    switch (node.kind) {
      case Node::Kind::kLiteral: break;
      case Node::Kind::kName: bind(node); break;
      case Node::Kind::kUnary: node.type = unaryType(node); break;
      case Node::Kind::kBinary: node.type = binaryType(node); break;
      case Node::Kind::kConditional: node.type = conditionalType(node); break;
      case Node::Kind::kCall: node.type = callType(node); break;
      case Node::Kind::kIn:
        for (size_t i = 1; i < node.operands.size(); ++i) {
          checkComparison(node.operands[i], node.operands[0], node.operands[i]);
        }
        break;
    }
  }

  void bind(Node& node) {
    const Operand operand = scope(node.word, node.where);
    node.index = operand.index;
    node.type = widened(operand.type);
    node.choices = operand.choices;
    if (seen.insert(node.index).second) reads.push_back(node.index);
  }

  const Scope& scope;
  std::vector<size_t>& reads;
  std::unordered_set<size_t> seen;
};

}  // namespace

void checkExpression(Expression& expression, const Scope& scope, Type wanted,
                     const Strings* choices) {
  Checker{scope, expression.reads, {}}.check(expression.root);
  const Type found = expression.root.type;
  if (describe(found) != describe(wanted) && !(isReal(wanted) && isInteger(found))) {
    std::string help;
    if (isBoolean(wanted)) help = "compare it with something, as in X != 0";
    if (isText(wanted)) help = "make text of it with str()";
    if (isNumber(wanted) && isBoolean(found)) help = "choose numbers, as in X ? 1 : 0";
    throw Error(
        expression.where,
        strf("expected {}, but this expression gives {}", describe(wanted), describe(found)), help);
  }
  checkChoices(expression.root, choices);
}

}  // namespace kflags
