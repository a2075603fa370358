// Expressions over switches: parsed, then checked against the switches' types, then evaluated.
// Each step throws an Error that points into the expression.
#pragma once

#include <functional>
#include <optional>

#include "kflags/expr/value.h"
#include "kflags/portable/tree.h"

namespace kflags {

struct Node : TreeOf<Node> {
  Location where;
  int height = 1;
  const Strings* choices = nullptr;  // The values of the enum that this is one of, once checked.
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
