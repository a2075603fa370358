// Expressions over switches: parsed, then checked against the switches' types, then evaluated.
// Each step throws an Error that points into the expression.
#pragma once

#include <functional>
#include <optional>

#include "kflags/expr/value.h"

namespace kflags {

struct Node {
  enum class Kind { kLiteral, kName, kUnary, kBinary, kConditional, kIn, kCall };

  Kind kind = Kind::kLiteral;
  std::string word;  // The operator, the name of the switch or function, or a literal's spelling.
  Location where;
  std::vector<Node> operands;
  Value value;  // Of a literal.
  int height = 1;

  // Checking sets these. The type is bool, int64, uint64, float, double or string.
  Type type = Type::kBool;
  size_t index = 0;                  // Of the switch that a name stands for.
  const Strings* choices = nullptr;  // The values of the enum that this is one of.
};

struct Expression {
  std::string text;
  Location where;
  Node root;
  std::vector<size_t> reads;  // The switches that it names, once each. Checking sets this.
};

// `where` is the JSON string that holds `text`, quotes included.
Expression parseExpression(const std::string& text, Location where);

struct Operand {
  size_t index;
  Type type;
  const Strings* choices;  // For an enum.
};

// Gives the switch of that name, or throws an Error at the given place.
using Scope = std::function<Operand(const std::string& name, Location where)>;

// Checks that the expression yields a value for a switch of type `wanted`, in every branch.
void checkExpression(Expression& expression, const Scope& scope, Type wanted,
                     const Strings* choices = nullptr);

struct Operands {
  std::function<Value(size_t index, Location where)> read;
  std::function<bool(size_t index)> isActive;
};

Value evaluate(const Expression& expression, const Operands& operands);

}  // namespace kflags
