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
  int height = 1;  // Of this subtree. The parser limits the height, to bound recursion.
  const Strings* choices = nullptr;  // If the node yields an enum, its values. Set by checking.
};

struct Expression {
  std::string text;
  Location where;
  Node root;
  std::vector<size_t> reads;  // Indices of the switches named, once each. Set by checking.
};

// `where` is the JSON string that holds `text`, quotes included.
Expression parseExpression(const std::string& text, Location where);

// What type checking needs to know about a switch.
struct Operand {
  size_t index;
  Type type;
  const Strings* choices;  // The values of an enum; null for other types.
};

// Looks a switch up by name. Throws an Error at `where` if there is none.
using Scope = std::function<Operand(const std::string& name, Location where)>;

// Checks that the expression yields a value for a switch of type `wanted`, in every branch.
void checkExpression(Expression& expression, const Scope& scope, Type wanted,
                     const Strings* choices = nullptr);

// How evaluation gets the state of a switch, by the switch's index.
struct Operands {
  std::function<Value(size_t index, Location where)> read;
  std::function<bool(size_t index)> isActive;
};

Value evaluate(const Expression& expression, const Operands& operands);

}  // namespace kflags
